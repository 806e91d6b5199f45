package dev.hindsight.query.change;

import dev.hindsight.history.keys.Rekeys;
import dev.hindsight.model.definition.SystemColumn;
import dev.hindsight.model.time.Tick;
import dev.hindsight.model.value.ByteReader;
import dev.hindsight.model.value.ByteWriter;
import dev.hindsight.model.value.ColumnType;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.output.TableColumn;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.list.PagedList;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.revision.VersionsAtRevision;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The ranges of time in which facts would now get another key than at any revision since an earlier one: erased members' first,
 * then by member. None starts before the horizon, since no lookup is known there.
 */
final class RekeyList implements PagedList<RekeyList.Rekey, RekeyList.Rekey> {

    @Schema(description = "A fact that got this key, and is dated in [from, to), would now get another")
    record Rekey(
            long surrogateKey,
            String from,
            @Schema(description = "Null if open") @Nullable String to,

            @Schema(description = "-1 for the unknown member")
            long becomes) {}

    /**
     * Where the list goes on: after a member, and after so many entries of the next. Erased keys come before any member.
     *
     * @param erasedKey the first that is still to be listed, if any can be
     */
    private record Cursor(Optional<Long> erasedKey, MemberKey after, int skipped) {
        static final Cursor START = new Cursor(Optional.of(Long.MIN_VALUE), MemberKey.LOWEST, 0);

        static Cursor read(ByteReader in) {
            return new Cursor(
                    in.int8() == 0 ? Optional.empty() : Optional.of(in.varint()), new MemberKey(in.sized()), (int)
                            in.varint());
        }

        ByteWriter write() {
            ByteWriter out = new ByteWriter().int8(erasedKey.isPresent() ? 1 : 0);
            erasedKey.ifPresent(out::varint);
            return out.sized(after.bytes()).varint(skipped);
        }
    }

    /** @param cursor of a page that starts with it */
    private record Placed(Rekeys.Rekey rekey, Cursor cursor) {}

    private static final Tick FIRST_DAY = Tick.of(LocalDate.of(1, 1, 1));

    private final DimensionAtRevision reading;
    private final VersionsAtRevision versions;
    private final VersionPresenter presenter;
    private final Groups groups;
    private final long since;
    private final Tick earliest;

    RekeyList(DimensionAtRevision reading, long since) {
        this.reading = reading;
        this.since = since;
        earliest = reading.dimension().horizon().map(reading.scale()::cut).orElse(FIRST_DAY);
        versions = reading.versions();
        presenter = reading.presenter();
        groups = reading.groups();
    }

    @Override
    public Slice<Rekey> slice(@Nullable ByteReader position, int limit) {
        Cursor start = position == null ? Cursor.START : Cursor.read(position);
        List<Placed> found = new ArrayList<>();
        // An erased member's times are gone with it, so its keys become unknown for all time.
        start.erasedKey()
                .ifPresent(first -> reading.retiredKeys()
                        .erasedAndHeldIn(since, reading.revision(), first, limit + 1)
                        .forEach(erased -> found.add(new Placed(
                                new Rekeys.Rekey(erased.key(), earliest, Tick.OPEN, erased.resolvesTo()),
                                new Cursor(Optional.of(erased.key().value()), MemberKey.LOWEST, 0)))));
        if (found.size() <= limit) {
            var previous = new AtomicReference<>(start.after());
            versions.forSpansSince(since, start.after(), limit, (member, spans) -> {
                MemberKey after = previous.getAndSet(member);
                List<Rekeys.Rekey> own = withinGroup(member, fromTheHorizonOn(Rekeys.of(spans)));
                for (int index = after.equals(start.after()) ? start.skipped() : 0;
                        index < own.size() && found.size() <= limit;
                        index++) {
                    found.add(new Placed(own.get(index), new Cursor(Optional.empty(), after, index)));
                }
                return found.size() <= limit;
            });
        }
        return new Slice<>(
                found.stream().limit(limit).map(placed -> show(placed.rekey())).toList(),
                found.size() > limit ? found.get(limit).cursor().write() : null);
    }

    private List<Rekeys.Rekey> fromTheHorizonOn(List<Rekeys.Rekey> rekeys) {
        return rekeys.stream()
                .filter(rekey -> earliest.isBefore(rekey.to()))
                .map(rekey -> rekey.from().isBefore(earliest)
                        ? new Rekeys.Rekey(rekey.key(), earliest, rekey.to(), rekey.becomes())
                        : rekey)
                .toList();
    }

    private List<Rekeys.Rekey> withinGroup(MemberKey member, List<Rekeys.Rekey> own) {
        if (!reading.dimension().hasHadMerges() || own.stream().noneMatch(Rekeys.Rekey::isToUnknown)) {
            return own;
        }
        return groups.timelinesOf(groups.survivorsOf(List.of(member)).values()).values().stream()
                .findFirst()
                .map(group -> Rekeys.within(group, own))
                .orElse(own);
    }

    private Rekey show(Rekeys.Rekey rekey) {
        return new Rekey(
                rekey.key().value(),
                reading.scale().show(rekey.from()).toString(),
                rekey.to().isOpen() ? null : presenter.time(rekey.to()),
                rekey.becomes().value());
    }

    @Override
    public Rekey json(Rekey rekey) {
        return rekey;
    }

    @Override
    public List<TableColumn> columns() {
        ColumnType time = reading.scale().validityType();
        return List.of(
                new TableColumn(reading.definition().nameOf(SystemColumn.SURROGATE_KEY), ColumnType.INTEGER),
                new TableColumn("from", time),
                new TableColumn("to", time),
                new TableColumn("becomes", ColumnType.INTEGER));
    }

    @Override
    public List<@Nullable Object> row(Rekey rekey) {
        return Arrays.asList(
                rekey.surrogateKey(),
                presenter.parseTime(rekey.from()),
                presenter.parseTime(rekey.to()),
                rekey.becomes());
    }
}
