package dev.hindsight.benchmark.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Repeated timings of one thing, in seconds. */
public final class Samples {

    public interface Work {
        void run() throws Exception;
    }

    private final List<Double> seconds = new ArrayList<>();

    public double time(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        double taken = (System.nanoTime() - start) / 1e9;
        add(taken);
        return taken;
    }

    public void add(double taken) {
        seconds.add(taken);
    }

    /** Of an even number, the slower of the middle two. */
    public double median() {
        return percentile(50);
    }

    public double slowest() {
        return Collections.max(seconds);
    }

    public double percentile(int percent) {
        return seconds.stream().sorted().toList().get(seconds.size() * percent / 100);
    }

    public double perSecond() {
        return seconds.size() / seconds.stream().mapToDouble(taken -> taken).sum();
    }
}
