package dev.hindsight.catalog;

/** What a change does to a dimension. */
public record Effect(MemberCounts members, VersionCounts versions) {

    public static final Effect NONE = leavingAlone(0);

    public static Effect leavingAlone(long members) {
        return new Effect(new MemberCounts(0, 0, 0, members), new VersionCounts(0, 0, 0));
    }

    public boolean changesNoVersion() {
        return versions.equals(NONE.versions);
    }

    public Effect plus(Effect other) {
        return new Effect(
                new MemberCounts(
                        members.created() + other.members.created(),
                        members.updated() + other.members.updated(),
                        members.deleted() + other.members.deleted(),
                        members.unchanged() + other.members.unchanged()),
                new VersionCounts(
                        versions.added() + other.versions.added(),
                        versions.changed() + other.versions.changed(),
                        versions.removed() + other.versions.removed()));
    }

    /** This effect, with a count of the members that it leaves alone. */
    public Effect leaving(long unchanged) {
        return new Effect(
                new MemberCounts(members.created(), members.updated(), members.deleted(), unchanged), versions);
    }
}
