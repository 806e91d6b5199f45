package dev.hindsight.input.suggest;

import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.value.Convention;
import dev.hindsight.input.value.ValueReader;
import dev.hindsight.model.ColumnType;
import dev.hindsight.platform.Limits;
import java.time.ZoneOffset;
import java.util.List;
import org.springframework.stereotype.Component;

/** Proposes a definition from the first rows of a file. */
@Component
public class Suggestions {

    private final Limits limits;

    public Suggestions(Limits limits) {
        this.limits = limits;
    }

    public Suggestion suggest(Upload upload) {
        FileSample sample = FileSample.of(upload, limits);
        var context = new ValueReader.Context(
                limits, ZoneOffset.UTC, upload.options(), sample.dialect(), Convention.Evidence.NONE);
        List<ColumnType> types = sample.columns().stream()
                .map(cells -> TypeSearch.typeOf(cells, context))
                .toList();
        List<Suggestion.Column> columns = ColumnNaming.columns(sample.fields(), types);
        List<String> key = new KeySearch(sample, columns, limits)
                .find().stream().map(column -> columns.get(column).name()).toList();
        return new Suggestion(key, columns, sample.unmatchable());
    }
}
