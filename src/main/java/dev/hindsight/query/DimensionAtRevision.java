package dev.hindsight.query;

import dev.hindsight.catalog.Dimension;
import dev.hindsight.history.keys.VersionRow;
import dev.hindsight.model.definition.Column;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Problem;
import dev.hindsight.model.time.TimeScale;
import dev.hindsight.model.value.MemberKey;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.output.VersionPresenter;
import dev.hindsight.platform.Tuning;
import dev.hindsight.store.DimensionTables;
import dev.hindsight.store.SqlFragment;
import dev.hindsight.store.merge.Groups;
import dev.hindsight.store.reference.ParentLookup;
import dev.hindsight.store.revision.RetiredKeysAtRevision;
import dev.hindsight.store.revision.RowBatch;
import dev.hindsight.store.revision.VersionsAtRevision;
import dev.hindsight.store.version.KeyOwners;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One dimension at one revision. Everything read through it is of that revision, whatever is committed meanwhile, and
 * no connection is held between statements.
 *
 * @param now the time for {@code isCurrent}
 */
public record DimensionAtRevision(
        Dimension dimension, long revision, Instant now, DimensionTables tables, Tuning tuning) {

    public Definition definition() {
        return dimension.definition();
    }

    public TimeScale scale() {
        return definition().timeScale();
    }

    public VersionPresenter presenter() {
        return new VersionPresenter(definition(), now);
    }

    public VersionsAtRevision versions() {
        return new VersionsAtRevision(tables, revision, dimension.revision(), tuning);
    }

    public RetiredKeysAtRevision retiredKeys() {
        return new RetiredKeysAtRevision(tables, revision);
    }

    public Groups groups() {
        return new Groups(tables, revision);
    }

    public ParentLookup parentLookup(Instant time, List<Column> onward, long maxWeight) {
        return new ParentLookup(tables, revision, dimension.hasHadMerges(), time, onward, maxWeight);
    }

    /** Gives back the time that a parameter asks about, unless it is before the horizon. */
    public Instant remembered(String parameter, Instant time) {
        if (dimension.hasForgotten(time)) {
            throw ErrorCode.FORGOTTEN.problem(parameter + " is " + beforeHorizon(dimension));
        }
        return time;
    }

    /** Refuses a revision that had been replaced by the horizon. Revision 0 is empty, and so has nothing to forget. */
    public DimensionAtRevision requireRemembered() {
        if (revision > 0 && revision < dimension.oldestRevision()) {
            throw ErrorCode.FORGOTTEN.problem(
                    "Revision %d of %s had been replaced by its horizon, %s, and is forgotten. The oldest that can be read is %d."
                            .formatted(revision, dimension.name(), dimension.horizonDay(), dimension.oldestRevision()));
        }
        return this;
    }

    /** Whether the member came only after this revision. Its state at the horizon has no load that would tell. */
    public boolean precedesMember(MemberKey member) {
        return revision < dimension.horizonRevision()
                && versions().last(SqlFragment.member(member)).isEmpty();
    }

    /** Ends a sentence that refuses a time. */
    public static String beforeHorizon(Dimension dimension) {
        return "before the horizon of %s, %s, up to which history is forgotten. Ask about that day or a later one."
                .formatted(dimension.name(), dimension.horizonDay());
    }

    /** The version that a surrogate key resolves to. */
    public VersionRow resolve(SurrogateKey key) {
        return versions()
                .withKey(key)
                .or(() -> requireRetired(key).flatMap(resolution -> versions().withKey(resolution.resolvesTo())))
                .orElseThrow(() -> unknownMember(key));
    }

    /** The last version that has started of the survivor of a key's member, or else its first. */
    public VersionRow latest(SurrogateKey key) {
        Optional<MemberKey> member = versions()
                .withKey(key)
                .map(VersionRow::member)
                .or(() -> requireRetired(key)
                        .map(retired -> new KeyOwners(tables).of(List.of(key)).get(key)));
        SqlFragment shown = SqlFragment.format(
                "(valid_from <= %s or version_number = 1)", SqlFragment.value(scale().cut(now), scale()));
        return member.map(groups()::survivorOf)
                .flatMap(
                        survivor -> versions().last(SqlFragment.member(survivor).and(shown)))
                .orElseThrow(() -> unknownMember(key));
    }

    /** Refuses a key with no version that was never issued. Only -1 has no resolution. */
    private Optional<RetiredKeysAtRevision.Resolution> requireRetired(SurrogateKey key) {
        Optional<RetiredKeysAtRevision.Resolution> retired = retiredKeys().of(key);
        if (retired.isEmpty() && !key.equals(SurrogateKey.UNKNOWN)) {
            throw ErrorCode.NOT_FOUND.problem(
                    "Surrogate key " + key.value() + " had not been issued by revision " + revision + ".");
        }
        return retired;
    }

    private static Problem unknownMember(SurrogateKey key) {
        return ErrorCode.GONE.problem("Surrogate key " + key.value()
                + " resolves to the unknown member: its member was erased, or has no versions left.");
    }

    /** The most heap that so many of its rows can take. */
    public long maxWeightOf(int rows) {
        return rows * RowBatch.maxWeightOf(definition(), dimension.widestRow());
    }

    public long requireEarlier(long sinceRevision) {
        if (sinceRevision < 0 || sinceRevision > revision) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "sinceRevision is " + sinceRevision + ". Give 0 to " + revision + ".");
        }
        return sinceRevision;
    }

    public long pageBytes() {
        return tuning.pageBytes().toBytes();
    }

    public DimensionAtRevision at(long otherRevision) {
        return new DimensionAtRevision(dimension, otherRevision, now, tables, tuning);
    }
}
