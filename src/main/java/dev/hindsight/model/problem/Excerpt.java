package dev.hindsight.model.problem;

/** Users' text, made fit to be quoted in a message and stored with a load report. */
public final class Excerpt {

    private static final int MAX_CHARACTERS = 200;

    private Excerpt() {}

    /** Shortens the text and replaces what PostgreSQL cannot store: NUL and half of a surrogate pair. */
    public static String of(String text) {
        var excerpt = new StringBuilder();
        text.codePoints()
                .limit(MAX_CHARACTERS)
                .map(point -> point == 0 || Character.getType(point) == Character.SURROGATE ? 0xFFFD : point)
                .forEach(excerpt::appendCodePoint);
        return excerpt.length() < text.length() ? excerpt + "…" : excerpt.toString();
    }

    public static String quoted(String text) {
        return "'" + of(text) + "'";
    }
}
