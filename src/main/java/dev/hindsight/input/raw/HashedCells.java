package dev.hindsight.input.raw;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.hindsight.input.cell.Records;
import dev.hindsight.input.cell.Records.Notation;
import dev.hindsight.input.spec.FieldMatcher;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives any file with a header its raw hashes, from its cells. Skipping a row then saves typing and sorting it. */
public final class HashedCells implements RawRecords {

    private final Supplier<Records> file;
    private final Records records;
    private final BitSet unusedCells;
    private final HashStream128 hash = Hashing.xxh3_128().hashStream();
    private @Nullable Row peeked;

    public HashedCells(Supplier<Records> file, FieldMatcher matcher) {
        this.file = file;
        records = file.get();
        unusedCells = matcher.unusedAmong(Objects.requireNonNull(records.header()));
    }

    @Override
    public String layout() {
        return "cells " + notation();
    }

    @Override
    public @Nullable HashValue128 peek() {
        peeked = next();
        return peeked == null || peeked.fault() != null ? null : hashOf(peeked.cells());
    }

    @Override
    public long skip() {
        return Objects.requireNonNull(next()).number();
    }

    @Override
    public @Nullable Row next() {
        Row row = peeked == null ? records.next() : peeked;
        peeked = null;
        return row;
    }

    @Override
    public Records again() {
        return file.get();
    }

    @Override
    public @Nullable List<String> header() {
        return records.header();
    }

    @Override
    public Notation notation() {
        return records.notation();
    }

    @Override
    public void close() {
        records.close();
    }

    /** Each cell goes with its kind, since the text 1 and the number 1 are not the same to every column. */
    private HashValue128 hashOf(@Nullable Object[] cells) {
        hash.reset();
        for (int position = 0; position < cells.length; position++) {
            Object cell = cells[position];
            if (cell == null || unusedCells.get(position)) {
                hash.putChar('-');
            } else if (cell instanceof String text) {
                hash.putChar('s').putString(text);
            } else if (cell instanceof Long whole) {
                hash.putChar('l').putLong(whole);
            } else if (cell instanceof Boolean flag) {
                hash.putChar(flag ? 't' : 'f');
            } else if (cell instanceof BigDecimal number) {
                hash.putChar('n')
                        .putInt(number.scale())
                        .putByteArray(number.unscaledValue().toByteArray());
            } else if (cell instanceof LocalDate date) {
                hash.putChar('d').putLong(date.toEpochDay());
            } else if (cell instanceof Instant time) {
                hash.putChar('i').putLong(time.getEpochSecond()).putInt(time.getNano());
            } else {
                hash.putChar('o').putString(cell.getClass().getName()).putString(cell.toString());
            }
        }
        return hash.get();
    }
}
