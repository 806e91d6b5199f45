package dev.hindsight.model.value;

/**
 * A JSON value in its canonical spelling: no white space, fields sorted by name, and numbers plain and without
 * trailing zeros. The spelling is stored, so it must never change.
 */
public record JsonValue(String canonical) {

    /** The JSON string with this text. It escapes only what JSON requires, as PostgreSQL's {@code to_json} does. */
    public static JsonValue ofText(String text) {
        var json = new StringBuilder(text.length() + 2).append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '"' -> json.append("\\\"");
                case '\\' -> json.append("\\\\");
                case '\b' -> json.append("\\b");
                case '\f' -> json.append("\\f");
                case '\n' -> json.append("\\n");
                case '\r' -> json.append("\\r");
                case '\t' -> json.append("\\t");
                default -> {
                    if (c < ' ') {
                        json.append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
                    } else {
                        json.append(c);
                    }
                }
            }
        }
        return new JsonValue(json.append('"').toString());
    }

    @Override
    public String toString() {
        return canonical;
    }
}
