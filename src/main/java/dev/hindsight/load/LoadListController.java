package dev.hindsight.load;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.Page;
import dev.hindsight.api.Paging;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.load.report.LoadList;
import dev.hindsight.load.report.LoadReport;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(produces = MediaType.APPLICATION_JSON_VALUE)
record LoadListController(Dimensions dimensions, LoadList list) {

    @ParameterObject
    record Filter(
            @Parameter(description = "Only the loads of this status. It may be repeated.") @Nullable
            List<LoadReport.Status> status) {

        Set<LoadReport.Status> statuses() {
            return status == null
                    ? Set.of()
                    : status.stream().filter(Objects::nonNull).collect(Collectors.toSet());
        }
    }

    @GetMapping(ApiOutline.DIMENSION + "/loads")
    @Operation(tags = ApiOutline.AUDIT, summary = "List the loads, newest first")
    Page<LoadReport> listLoads(@PathVariable String name, Filter filter, @ParameterObject Paging paging) {
        return list.page(Optional.of(dimensions.require(name)), filter.statuses(), paging);
    }

    @GetMapping("/api/v1/loads")
    @Operation(tags = ApiOutline.AUDIT, summary = "List all dimensions' loads, newest first")
    Page<LoadReport> listAllLoads(Filter filter, @ParameterObject Paging paging) {
        return list.page(Optional.empty(), filter.statuses(), paging);
    }
}
