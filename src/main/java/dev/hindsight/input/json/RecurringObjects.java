package dev.hindsight.input.json;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.TokenStreamLocation;

/**
 * A parser's text, in which it can pass over an object that it has read before. A Debezium event is mostly schema,
 * and comparing that with an earlier event's takes a tenth of the time of parsing it.
 */
final class RecurringObjects extends Reader {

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
    /** What the parser's columns lack on that line. It counts what it gives back twice, and what it passes over not at all. */
    private int columnShift;

    RecurringObjects(Reader text) {
        this.text = new BufferedReader(text);
    }

    /** Takes an object's JSON, which must be on one line. */
    void remember(String object) {
        if (remembered.size() < REMEMBERED_OBJECTS && object.length() <= room && !remembered.contains(object)) {
            remembered.add(object);
            room -= object.length();
        }
    }

    /** If the parser is at the start of an object that is remembered letter for letter, moves it to the end and gives that. */
    @Nullable
    String passOver(JsonParser parser) throws IOException {
        if (remembered.isEmpty()) {
            return null;
        }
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
        return null;
    }

    /** The column in the text of a place that the parser has come to. */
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

    /** Whether what comes next is the object after its first brace. Consumes nothing. */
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
