package dev.hindsight.maintenance.erase;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.FileBody;
import dev.hindsight.api.UrlValues;
import dev.hindsight.catalog.Dimension;
import dev.hindsight.catalog.Dimensions;
import dev.hindsight.input.spec.ReadOptions;
import dev.hindsight.input.upload.Upload;
import dev.hindsight.input.upload.Uploads;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.platform.Limits;
import dev.hindsight.platform.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(path = ApiOutline.DIMENSIONS, produces = MediaType.APPLICATION_JSON_VALUE)
record ErasureController(Dimensions dimensions, Eraser eraser, Uploads uploads, UrlValues urlValues, Limits limits) {

    @PostMapping("/{name}/members/{key}/erase")
    @Operation(
            tags = ApiOutline.REMOVE,
            summary = "Remove a member, or its values in some columns, from everything stored",
            description = "Later loads skip the member, or those values, until it is readmitted.")
    ErasureReceipt erase(
            @PathVariable String name,
            @PathVariable String key,
            ErasureOptions options,
            Caller caller,
            HttpServletRequest request) {
        ErasureReceipt receipt = eraser.erase(
                dimensions.require(name),
                (turn, members) -> members.accept(urlValues.member(request, turn.definition())),
                options,
                caller.name());
        if (receipt.unknown() > 0 && !options.acceptsUnknown()) {
            throw ErrorCode.NOT_FOUND.problem(
                    "No load has named this member, so nothing was erased. Check the key's spelling. To keep it out of later loads all the same, send evenIfUnknown=true.");
        }
        return receipt;
    }

    @PostMapping("/{name}/erasures")
    @Operation(
            tags = ApiOutline.REMOVE,
            summary = "Erase many members in one revision",
            description =
                    "Send their keys as the body, or give `deletedBefore` and no body. Fields other than the key's are ignored.")
    @FileBody(json = "[{\"id\": 1}, {\"id\": 9}]", csv = "id\n1\n9\n", required = false)
    ErasureReceipt eraseMany(
            @PathVariable String name,
            @Parameter(description = "Erase the members that were deleted before this date, and have not come back")
                    @RequestParam(required = false)
                    @Nullable
                    String deletedBefore,
            @Parameter(
                            description =
                                    "The fields that hold the key's parts, in order and joined by commas, if not named as those")
                    @RequestParam(required = false)
                    @Nullable
                    String keyColumns,
            ErasureOptions options,
            @ParameterObject ReadOptions readOptions,
            Caller caller,
            HttpServletRequest request)
            throws IOException {
        Dimension dimension = dimensions.require(name);
        if (deletedBefore != null) {
            // Some clients send an empty body in chunks, so only reading tells whether there is one.
            if (request.getInputStream().read() >= 0) {
                throw ErrorCode.INVALID_PARAMETER.problem(
                        "Send the members' keys as the body, or give deletedBefore, but not both.");
            }
            return eraser.erase(
                    dimension,
                    Selection.deletedBefore(UrlValues.day("deletedBefore", deletedBefore)),
                    options,
                    caller.name());
        }
        if (request.getContentLengthLong() == 0
                || (request.getContentLengthLong() < 0 && request.getContentType() == null)) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "Nobody is named. Send the members' keys as the body, or give deletedBefore.");
        }
        // A bad parameter is refused before the keys are received.
        options.chosenColumns(dimension.definition());
        try (Upload file = uploads.receive(request, readOptions)) {
            return eraser.erase(
                    dimension, new ListedKeys(file, readOptions, keyColumns, limits), options, caller.name());
        }
    }

    @PostMapping("/{name}/members/{key}/readmit")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(tags = ApiOutline.REMOVE, summary = "Let later loads have an erased member, or its erased values, again")
    void readmit(@PathVariable String name, @PathVariable String key, HttpServletRequest request) {
        eraser.readmit(dimensions.require(name), definition -> urlValues.member(request, definition));
    }
}
