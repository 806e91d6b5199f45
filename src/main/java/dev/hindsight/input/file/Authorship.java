package dev.hindsight.input.file;

/**
 * Who wrote a file. Hindsight's own cells tell the empty text from null, keep their spaces, and in CSV have a {@code '}
 * before a formula.
 *
 * @param firstOwnCell the cells before this one are not Hindsight's
 * @param surrogateKeyCell negative if there is none
 */
public record Authorship(Kind kind, int firstOwnCell, int surrogateKeyCell) {

    public static final Authorship SOURCE = new Authorship(Kind.SOURCE, Integer.MAX_VALUE, -1);

    public enum Kind {
        SOURCE,
        EXPORT,
        /** Somebody's facts, and the columns that a lookup has added to them. */
        LOOKUP,
        /** Rows that were set aside. They keep their source's spelling of values, but not its layout. */
        REJECTS
    }

    public boolean isOwn() {
        return kind != Kind.SOURCE;
    }
}
