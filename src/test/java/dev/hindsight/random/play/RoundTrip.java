package dev.hindsight.random.play;

import dev.hindsight.random.model.Model;
import dev.hindsight.random.scenario.Definition;
import java.util.function.Predicate;

/** Checks that an export of all versions, imported under the same definition, gives the same versions and keys. */
record RoundTrip(Model model, Remote original, Display display) {

    void through(Remote copy) {
        Definition definition = model.definition();
        // An import is one feed's, so it can bring a whole history only if that feed says everything.
        if (definition.feeds().size() > 1
                || !definition.references().isEmpty()
                || model.table().versions().isEmpty()) {
            return;
        }
        copy.send("PUT", "", new Declaration(definition, copy).json()).expect(201);
        String path = "/loads?mode=import&feed=" + definition.feeds().get(0).name();
        String export = original.exportAsCsv();
        copy.send("POST", path, "text/csv", export).expect(201);
        Predicate<String> mayDiffer = name -> definition.columns().stream()
                .anyMatch(column -> definition.scdType(column) == 3 && name.equals("previous_" + column.name()));
        display.expected(model.table().versions())
                .without(mayDiffer)
                .mustMatch(
                        display.actual(copy.all("/versions")).without(mayDiffer), "An import of the export\n" + export);
        copy.drop();
    }
}
