package dev.hindsight.random.scenario;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A scenario's definitions, parents first. It has one dimension alone, or a top, a middle and a bottom one. */
public record Star(List<Definition> definitions) {

    public static final int TOP = 0;
    public static final int MIDDLE = 1;
    public static final int BOTTOM = 2;

    /** Followed columns take the names and types of their sources. One whose source or reference is missing is dropped. */
    public static Star of(List<Definition> given) {
        List<Definition> fitted = new ArrayList<>(given);
        for (int dimension = 0; dimension < fitted.size(); dimension++) {
            for (Reference reference : fitted.get(dimension).references()) {
                Definition child = fitted.get(dimension);
                if (fitted.get(reference.dimension()).layout().key().hasRegion() && !child.has(reference.region())) {
                    fitted.set(dimension, child.dropping(reference.id()));
                }
            }
            for (Column column : fitted.get(dimension).followed()) {
                fitted.set(dimension, fit(column, fitted.get(dimension), fitted));
            }
        }
        return new Star(List.copyOf(fitted));
    }

    private static Definition fit(Column column, Definition child, List<Definition> all) {
        Column.From from = Objects.requireNonNull(column.from());
        return Stream.concat(Stream.of(Column.ID), all.get(from.reference().dimension()).columns().stream())
                .filter(source -> source.field() == from.source()
                        && child.has(from.reference().id()))
                .findAny()
                .map(source -> child.changing(column.field(), own -> own.following(from.reference(), source)))
                .orElseGet(() -> child.dropping(column.field()));
    }

    public Definition get(int dimension) {
        return definitions.get(dimension);
    }

    public int size() {
        return definitions.size();
    }

    /** The star once one definition is edited, and the edit is carried over to those that follow it. */
    public Star changing(int dimension, UnaryOperator<Definition> edit) {
        List<Definition> changed = new ArrayList<>(definitions);
        changed.set(dimension, edit.apply(get(dimension)));
        return of(changed);
    }
}
