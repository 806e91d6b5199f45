package dev.hindsight.history.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.history.ListedLoads;
import dev.hindsight.model.LoadMode;
import dev.hindsight.testing.Definitions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A ledger of thousands of loads, of which every third is reverted and every hundredth a reload. */
class LoadsReadTest {

    private static final int LOADS = 5000;

    private final List<LoadRecord> loads =
            LongStream.rangeClosed(1, LOADS).mapToObj(LoadsReadTest::load).toList();
    private final AtomicLong recordsRead = new AtomicLong();
    private final Ledger ledger = new Ledger(Definitions.of("id", "city").timeScale(), null, new Counted());

    @Test
    void aQuestionAboutOneLoadReadsFewOthers() {
        assertThat(ledger.isReverted(3000)).isTrue();
        assertThat(ledger.isReverted(3001)).isFalse();
        assertThat(ledger.mayHaveActive(LoadMode.IMPORT)).isTrue();

        assertThat(recordsRead).hasValueLessThan(200);
    }

    @Test
    void everyAnswerIsRightInWhateverOrderTheyAreAskedFor() {
        List<LoadRecord> shuffled = new ArrayList<>(loads);
        Collections.shuffle(shuffled, new Random(1));

        assertThat(shuffled.subList(0, 40)).allMatch(load -> ledger.isReverted(load.arrival()) == load.reverted());
        assertThat(ledger.revertedLoads()).hasSize(LOADS / 3).doesNotHaveDuplicates();
        assertThat(shuffled).allMatch(load -> ledger.isReverted(load.arrival()) == load.reverted());
    }

    @Test
    void revertingTheLastReloadBringsBackTheOneThatStoodBefore() {
        assertThat(ledger.lastReload(1)).isEqualTo(5000);
        assertThat(ledger.with(load(5000).asReverted()).lastReload(1)).isEqualTo(4900);
    }

    private static LoadRecord load(long arrival) {
        LoadRecord load = LoadRecord.of(
                1, arrival % 100 == 0 ? LoadMode.RELOAD : LoadMode.CORRECTION, new Position(Instant.EPOCH, arrival));
        return arrival % 3 == 0 ? load.asReverted() : load;
    }

    private final class Counted implements StoredLoads {

        private final ListedLoads listed = new ListedLoads(loads);

        @Override
        public List<LoadRecord> fullLoadsOf(int feedId) {
            return List.of();
        }

        @Override
        public List<LoadRecord> otherLoadsFrom(long arrival, int limit) {
            List<LoadRecord> some = listed.otherLoadsFrom(arrival, limit);
            recordsRead.addAndGet(some.size());
            return some;
        }

        @Override
        public List<LoadRecord> lastReloads() {
            return listed.lastReloads();
        }
    }
}
