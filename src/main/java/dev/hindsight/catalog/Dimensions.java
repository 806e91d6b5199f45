package dev.hindsight.catalog;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.persistence.LockModeType;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;

public interface Dimensions extends JpaRepository<Dimension, Long> {

    @Schema(description = "A target's table, in another database")
    record TargetTableName(String target, String connection, String table) {}

    @Query("select d from Dimension d where d.name = :name")
    Optional<Dimension> findByName(String name);

    @Query("select d from Dimension d where d.name > :name order by d.name")
    List<Dimension> findAfter(String name, Limit limit);

    /** Hibernate takes FOR NO KEY UPDATE, which still lets a queued load be inserted. */
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    @Query("select d from Dimension d where d.id in :ids order by d.id")
    List<Dimension> lock(Collection<Long> ids);

    /** Locks a dimension that is not populated, unless somebody has its turn. */
    @NativeQuery("select id from hindsight.dimension where id = :id and not populated for no key update skip locked")
    Optional<Long> tryLockUnpopulated(long id);

    /** The ids of a dimension and of all that refer to it, directly or not, each after its parents. */
    @NativeQuery("""
        with recursive family (id, name, depth) as (
            select id, name, 0 from hindsight.dimension where id = :id
            union
            select child.id, child.name, depth + 1
            from family join hindsight.dimension child on child.parents <> '{}' and family.name = any (child.parents))
        select id from family group by id order by max(depth), id
        """)
    List<Long> findFamily(long id);

    /** The ids of those of these dimensions that exist. */
    default List<Long> findIds(Set<String> names) {
        return names.isEmpty() ? List.of() : findIdsOfSome(names);
    }

    @Query("select d.id from Dimension d where d.name in :names")
    List<Long> findIdsOfSome(Set<String> names);

    @Query(nativeQuery = true, value = """
 select exists (select from hindsight.erased_member where dimension_id = :id)
     or exists (select from hindsight.erased_column where dimension_id = :id)
 """)
    boolean hasErasedMembers(long id);

    @Query("select d from Dimension d where d.tableFormat < :format order by d.id")
    List<Dimension> findWithTablesBefore(int format);

    @Query("select d from Dimension d where d.acceptedHorizon is not null order by d.id")
    List<Dimension> findWithRetention();

    @NativeQuery("""
            select name, definition #>> '{declared,connection}', definition #>> '{declared,table}'
            from hindsight.target where dimension_id = :id order by name
            """)
    List<TargetTableName> findTargetTables(long id);

    /** Runs a transaction that stores something of the dimension's, and says so if the dimension was dropped meanwhile. */
    default <T> T unlessDropped(Dimension dimension, Supplier<@Nullable T> transaction) {
        try {
            return Objects.requireNonNull(transaction.get());
        } catch (DataIntegrityViolationException conflict) {
            throw existsById(dimension.id()) ? conflict : dropped();
        }
    }

    default Dimension require(String name) {
        return (name.indexOf(0) < 0 ? findByName(name) : Optional.<Dimension>empty())
                .orElseThrow(() -> ErrorCode.NOT_FOUND.problem(
                        "There is no dimension " + Excerpt.quoted(name) + ". Declare it with PUT first."));
    }

    static Problem dropped() {
        return ErrorCode.NOT_FOUND.problem("The dimension has just been dropped.");
    }
}
