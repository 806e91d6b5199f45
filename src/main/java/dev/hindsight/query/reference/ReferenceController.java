package dev.hindsight.query.reference;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.GetList;
import dev.hindsight.api.Page;
import dev.hindsight.api.UrlValues;
import dev.hindsight.model.definition.Definition;
import dev.hindsight.model.definition.Reference;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.DimensionAtRevision;
import dev.hindsight.query.RevisionReader;
import dev.hindsight.query.list.ListOptions;
import dev.hindsight.query.list.ListResponder;
import dev.hindsight.query.version.Criteria;
import dev.hindsight.store.SqlFragment;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiOutline.DIMENSION)
record ReferenceController(ListResponder responder, RevisionReader reader, UrlValues urlValues) {

    @GetList("/orphans")
    @Operation(
            tags = ApiOutline.READ,
            summary = "The living members whose reference has values and finds no real parent")
    @Nullable
    Page<OrphanList.OrphanJson> listOrphans(
            @PathVariable String name,
            @Parameter(description = UrlValues.AS_OF, example = "2024-03-15") @RequestParam(required = false) @Nullable
                    String asOf,
            @Parameter(description = "One reference's name. All by default.") @RequestParam(required = false) @Nullable
                    String reference,
            Criteria criteria,
            ListOptions options) {
        return responder.answer(name, options, (reading, startedAt) -> {
            List<Reference> all = reading.definition().references();
            List<Reference> references = reference == null ? all : List.of(named(reference, all, "references"));
            Instant time = reading.remembered("asOf", urlValues.asOf(asOf, reading.definition(), startedAt));
            List<DimensionAtRevision> parents =
                    reader.parentsOf(reading, references, new AtRevision(options.revision(), options.knownAt()));
            parents.forEach(parent -> parent.remembered("asOf", time));
            return new OrphanList(
                    new LinkScan(
                            reading, criteria.rows(reading, SqlFragment.livingAt(time, reading.scale()), urlValues)),
                    references,
                    parents,
                    time);
        });
    }

    @GetList("/hierarchy")
    @Operation(
            tags = ApiOutline.READ,
            summary = "Each valid member with each of its ancestors",
            description = "For a dimension that refers to itself. Filters apply to the member, not to its ancestors.")
    @Nullable
    Page<HierarchyList.AncestorJson> listHierarchy(
            @PathVariable String name,
            @Parameter(description = UrlValues.AS_OF, example = "2024-03-15") @RequestParam(required = false) @Nullable
                    String asOf,
            Ancestry ancestry,
            Criteria criteria,
            ListOptions options) {
        return responder.answer(name, options, (reading, startedAt) -> {
            Definition definition = reading.definition();
            Reference reference = toItself(ancestry.reference(), definition);
            int maxDepth = Objects.requireNonNullElse(ancestry.maxDepth(), Integer.MAX_VALUE);
            if (maxDepth < 0) {
                throw ErrorCode.INVALID_PARAMETER.problem("maxDepth is " + maxDepth + ". Give 0 or more.");
            }
            Instant time = reading.remembered("asOf", urlValues.asOf(asOf, definition, startedAt));
            return new HierarchyList(
                    new LinkScan(
                            reading, criteria.rows(reading, SqlFragment.validAt(time, reading.scale()), urlValues)),
                    () -> new WaysUp(reading, reference, time, maxDepth),
                    ancestry.ancestor() == null ? null : urlValues.member("ancestor", ancestry.ancestor(), definition));
        });
    }

    @ParameterObject
    record Ancestry(
            @Parameter(description = "A reference to the dimension itself. It may be left out if there is only one.")
            @Nullable
            String reference,

            @Parameter(
                    description =
                            "Only the rows with this ancestor, which are its subtree. Repeat it for each of the key's columns.")
            @Nullable
            List<String> ancestor,

            @Parameter(description = "Only the rows up to this depth") @Nullable
            Integer maxDepth) {}

    private static Reference toItself(@Nullable String name, Definition definition) {
        List<Reference> own = definition.references().stream()
                .filter(Reference::leadsToItself)
                .toList();
        if (own.isEmpty()) {
            throw ErrorCode.INVALID_PARAMETER.problem("The dimension has no reference to itself, and so no hierarchy.");
        }
        return name == null && own.size() == 1 ? own.get(0) : named(name, own, "references to itself");
    }

    private static Reference named(@Nullable String name, List<Reference> choices, String kind) {
        return choices.stream()
                .filter(choice -> choice.name().equals(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_PARAMETER.problem("reference is %s. The dimension's %s are: %s."
                        .formatted(
                                name == null ? "missing" : Excerpt.quoted(name),
                                kind,
                                choices.isEmpty()
                                        ? "none"
                                        : choices.stream().map(Reference::name).collect(Collectors.joining(", ")))));
    }
}
