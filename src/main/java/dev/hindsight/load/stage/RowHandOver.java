package dev.hindsight.load.stage;

import dev.hindsight.input.rows.InputRow;
import dev.hindsight.input.spec.RowSpec;
import dev.hindsight.load.report.LoadProgress;
import dev.hindsight.model.value.Values;
import dev.hindsight.platform.BackgroundSteps;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Hands rows in small batches to a second thread, so that one thread parses while the other encodes and sorts. */
final class RowHandOver implements AutoCloseable {

    private static final int ROWS = 2048;

    /** The first batches are smaller, so that a short file has both threads too. */
    private static final int FIRST_ROWS = 128;

    private static final long BYTES = 2 << 20;

    private final int width;
    private final Consumer<List<InputRow>> receiver;
    private final LoadProgress progress;
    private final BackgroundSteps steps = new BackgroundSteps();
    private final List<InputRow> waiting = new ArrayList<>();
    private long weight;

    RowHandOver(RowSpec spec, Consumer<List<InputRow>> receiver, LoadProgress progress) {
        this.width = spec.wanted().size();
        this.receiver = receiver;
        this.progress = progress;
    }

    void add(InputRow row) {
        waiting.add(row);
        for (int field = 0; field < width; field++) {
            weight += Values.weightOf(row.value(field));
        }
        if (weight >= BYTES || waiting.size() >= (row.number() <= ROWS ? FIRST_ROWS : ROWS)) {
            List<InputRow> handed = List.copyOf(waiting);
            steps.add(() -> receiver.accept(handed));
            // Very wide rows are not queued, since each is copied several times on its way.
            if (weight >= 2 * BYTES) {
                steps.await();
            }
            waiting.clear();
            weight = 0;
            progress.read(row.number());
        }
    }

    /** Returns once the receiver has had every row so far. */
    void flush() {
        steps.await();
        receiver.accept(waiting);
        waiting.clear();
    }

    @Override
    public void close() {
        steps.close();
    }
}
