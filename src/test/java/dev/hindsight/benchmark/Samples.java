package dev.hindsight.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Repeated timings of one thing, in seconds. */
final class Samples {

    interface Work {
        void run() throws Exception;
    }

    private final List<Double> seconds = new ArrayList<>();

    double time(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        double taken = (System.nanoTime() - start) / 1e9;
        add(taken);
        return taken;
    }

    void add(double taken) {
        seconds.add(taken);
    }

    /** Of an even number, the slower of the middle two. */
    double median() {
        return percentile(50);
    }

    double slowest() {
        return Collections.max(seconds);
    }

    double percentile(int percent) {
        return seconds.stream().sorted().toList().get(seconds.size() * percent / 100);
    }

    double perSecond() {
        return seconds.size() / seconds.stream().mapToDouble(taken -> taken).sum();
    }
}
