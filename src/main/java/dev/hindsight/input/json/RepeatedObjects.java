package dev.hindsight.input.json;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import tools.jackson.core.JsonParser;
import tools.jackson.core.TokenStreamLocation;

/**
 * The text that a parser reads, in which it can skip an object that it has read before. A Debezium event is mostly
 * schema, and parsing each event's would make a load of them take half as long again.
 */
final class RepeatedObjects extends Reader {

    private static final int REMEMBERED_OBJECTS = 64;
    private static final int REMEMBERED_CHARACTERS = 1 << 20;
    /** A comparison goes by pieces of this length, so one that fails reads little more than what was alike. */
    private static final int PIECE = 256;

    private final BufferedReader text;
    private final List<String> remembered = new ArrayList<>();
    private final char[] found = new char[PIECE];
    private final char[] expected = new char[PIECE];
    private int room = REMEMBERED_CHARACTERS;
    private int lastRead;
    private int shiftedLine;
    /** The error in the parser's columns on that line, since it counts released text twice and skipped text not at all. */
    private int columnShift;

    RepeatedObjects(Reader text) {
        this.text = new BufferedReader(text);
    }

    /**
     * Gives the JSON of the object at whose start the parser is, and leaves the parser at its end.
     *
     * @param parsing parses an object that is not remembered, and gives its JSON with no white space
     */
    String read(JsonParser parser, Supplier<String> parsing) throws IOException {
        // The text is wound back to where the parser really is, since the parser reads ahead.
        int unparsed = parser.releaseBuffered(Writer.nullWriter());
        text.reset();
        text.skip(lastRead - unparsed);
        shiftColumns(parser, -unparsed);
        for (String object : remembered) {
            if (goesOnAs(object)) {
                // The parser still reads both braces, and so takes the object for an empty one.
                int inside = object.length() - "{}".length();
                text.skip(inside);
                shiftColumns(parser, inside);
                parser.nextToken();
                return object;
            }
        }
        String object = parsing.get();
        if (remembered.size() < REMEMBERED_OBJECTS && object.length() <= room && !remembered.contains(object)) {
            remembered.add(object);
            room -= object.length();
        }
        return object;
    }

    /** The true column of a place that the parser reports. */
    int columnOf(TokenStreamLocation place) {
        return place.getColumnNr() + (place.getLineNr() == shiftedLine ? columnShift : 0);
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        text.mark(length);
        lastRead = text.read(into, offset, length);
        return lastRead;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    /** Whether the text goes on with all of this object after its first brace. No text is consumed. */
    private boolean goesOnAs(String object) throws IOException {
        text.mark(object.length());
        boolean alike = true;
        for (int from = 1; alike && from < object.length(); from += PIECE) {
            int length = Math.min(PIECE, object.length() - from);
            object.getChars(from, from + length, expected, 0);
            alike = Arrays.equals(expected, 0, length, found, 0, IOUtils.read(text, found, 0, length));
        }
        text.reset();
        return alike;
    }

    private void shiftColumns(JsonParser parser, int columns) {
        int line = parser.currentLocation().getLineNr();
        columnShift = (line == shiftedLine ? columnShift : 0) + columns;
        shiftedLine = line;
    }
}
