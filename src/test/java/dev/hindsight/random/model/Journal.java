package dev.hindsight.random.model;

import dev.hindsight.random.model.Load.Fate;
import dev.hindsight.random.scenario.Batch.Mode;
import dev.hindsight.random.scenario.Calendar;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Every load by arrival, and which of them are active. */
public final class Journal {
    private final Calendar calendar;
    private final List<Load> loads = new ArrayList<>();

    Journal(Calendar calendar) {
        this.calendar = calendar;
    }

    /** Returns the load's arrival, counted from 0. */
    int add(Load load) {
        loads.add(load);
        return loads.size() - 1;
    }

    public Load get(int arrival) {
        return loads.get(arrival);
    }

    void revert(int arrival) {
        loads.set(arrival, get(arrival).with(Fate.REVERTED));
    }

    void rewrite(UnaryOperator<Load> change) {
        loads.replaceAll(change);
    }

    public List<Load> active() {
        return arrivals().filter(this::isActive).mapToObj(loads::get).toList();
    }

    /** The arrival of the feed's active full load whose time is this one's at the grain. */
    Optional<Integer> sameSnapshot(Load load) {
        return arrivals()
                .filter(other -> isActive(other) && areSameSnapshot(load, get(other)))
                .boxed()
                .findAny();
    }

    /** The feed's last active full load whose time is earlier at the grain. */
    public Optional<Load> snapshotBefore(Load load) {
        return active().stream()
                .filter(other -> other.mode() == Mode.FULL && other.feed() == load.feed())
                .filter(other -> other.at().isBefore(calendar.cut(load.at())))
                .max(Comparator.comparing(Load::at));
    }

    public boolean hasHadMerges() {
        return loads.stream().anyMatch(load -> load.mode() == Mode.MERGE);
    }

    public List<String> statuses() {
        return arrivals().mapToObj(this::status).toList();
    }

    public String status(int arrival) {
        if (get(arrival).fate() != Fate.ACCEPTED) {
            return get(arrival).fate().name().toLowerCase(Locale.ROOT);
        }
        return isActive(arrival) ? "applied" : "superseded";
    }

    /** The arrival of each day's last active full load. */
    public SortedMap<LocalDate, Integer> snapshots() {
        SortedMap<LocalDate, Integer> days = new TreeMap<>();
        arrivals()
                .filter(arrival -> isActive(arrival) && get(arrival).mode() == Mode.FULL)
                .boxed()
                .sorted(byTimeAndArrival())
                .forEachOrdered(arrival -> days.put(calendar.dayOf(get(arrival).at()), arrival));
        return days;
    }

    boolean isActive(int arrival) {
        return stands(arrival)
                && arrivals()
                        .filter(other -> stands(other) && areSameSnapshot(get(arrival), get(other)))
                        .noneMatch(other -> byTimeAndArrival().compare(other, arrival) > 0);
    }

    /** Accepted, and not set aside by a reload. */
    private boolean stands(int arrival) {
        return get(arrival).fate() == Fate.ACCEPTED
                && loads.subList(arrival + 1, loads.size()).stream()
                        .noneMatch(later -> later.mode() == Mode.RELOAD
                                && later.fate() == Fate.ACCEPTED
                                && later.feed() == get(arrival).feed());
    }

    private boolean areSameSnapshot(Load one, Load other) {
        return one.mode() == Mode.FULL
                && other.mode() == Mode.FULL
                && one.feed() == other.feed()
                && calendar.cut(one.at()).equals(calendar.cut(other.at()));
    }

    private Comparator<Integer> byTimeAndArrival() {
        return Comparator.comparing((Integer arrival) -> get(arrival).at()).thenComparing(Comparator.naturalOrder());
    }

    private IntStream arrivals() {
        return IntStream.range(0, loads.size());
    }
}
