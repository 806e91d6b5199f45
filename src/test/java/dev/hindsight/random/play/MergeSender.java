package dev.hindsight.random.play;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.hindsight.random.scenario.Definition;
import dev.hindsight.random.scenario.MergeBatch;
import dev.hindsight.testing.Reply;
import java.io.StringWriter;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Brings a batch of merges to the service. */
record MergeSender(Remote remote, Definition definition, MergeBatch batch) {

    Reply send(String moreParameters) {
        String path = "/loads?mode=merge&effectiveAt=%s&maxRejects=%d%s"
                .formatted(batch.effectiveAt(), batch.maxRejects(), moreParameters);
        List<ObjectNode> rows = IntStream.range(0, batch.lines().size())
                .mapToObj(index -> row(batch.lines().get(index), index))
                .toList();
        return batch.csv() && !rows.isEmpty()
                ? remote.send("POST", path, "text/csv", csv(rows))
                : remote.send("POST", path, rows.toString());
    }

    private ObjectNode row(MergeBatch.Line line, int variant) {
        ObjectNode row = keyOrBlank(line.member(), variant);
        keyOrBlank(line.into(), variant + 1).forEachEntry((name, value) -> row.set("_into_" + name, value));
        return row.put("_deleted", line.deleted()).put("_effective_at", line.at());
    }

    private ObjectNode keyOrBlank(@Nullable Integer member, int variant) {
        ObjectNode key = new Requests(definition).spelledKey(Objects.requireNonNullElse(member, 0), variant);
        if (member == null) {
            List.copyOf(key.propertyNames()).forEach(key::putNull);
        }
        return key;
    }

    private static String csv(List<ObjectNode> rows) {
        StringWriter text = new StringWriter();
        CsvWriter csv = CsvWriter.builder()
                .autoFlush(true)
                .build(text)
                .writeRecord(rows.get(0).propertyNames());
        rows.forEach(row -> csv.writeRecord(row.valueStream().map(Records::cell).toList()));
        return text.toString();
    }
}
