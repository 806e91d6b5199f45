package dev.hindsight.input.json;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.io.SerializedString;

/**
 * Reads the names of an item's fields. They are nearly always those of the item before, and the parser can confirm a name
 * far quicker than it makes a new string, which would then be hashed and compared again.
 */
final class RecurringNames {
    private static final int REMEMBERED_NAMES = 256;
    private static final int REMEMBERED_LENGTH = 200;

    private final JsonParser parser;
    private final @Nullable SerializedString[] expected = new SerializedString[REMEMBERED_NAMES];
    private int place;

    RecurringNames(JsonParser parser) {
        this.parser = parser;
    }

    void startItem() {
        place = 0;
    }

    /** Moves to the next name. Null at the end of the object. */
    @Nullable
    String next() {
        if (place == expected.length) {
            return parser.nextName();
        }
        SerializedString guess = expected[place];
        if (guess == null) {
            parser.nextToken();
        } else if (parser.nextName(guess)) {
            place++;
            return guess.getValue();
        }
        if (parser.currentToken() != JsonToken.PROPERTY_NAME) {
            return null;
        }
        String name = parser.currentName();
        expected[place++] = name.length() <= REMEMBERED_LENGTH ? new SerializedString(name) : null;
        return name;
    }
}
