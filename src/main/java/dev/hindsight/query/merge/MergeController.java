package dev.hindsight.query.merge;

import dev.hindsight.api.ApiOutline;
import dev.hindsight.api.GetList;
import dev.hindsight.api.Page;
import dev.hindsight.api.UrlValues;
import dev.hindsight.model.definition.KeyCodec;
import dev.hindsight.model.value.SurrogateKey;
import dev.hindsight.output.VersionJson;
import dev.hindsight.query.AtRevision;
import dev.hindsight.query.list.ListOptions;
import dev.hindsight.query.list.ListResponder;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiOutline.DIMENSION)
record MergeController(ListResponder responder, UrlValues urlValues) {

    @GetList("/merges")
    @Operation(tags = ApiOutline.READ, summary = "The members that are merged into others, with their survivors")
    @Nullable
    Page<MergeList.MergeJson> listMerges(
            @PathVariable String name,
            @Parameter(description = "Only this member's group. Repeat it for each of the key's columns.")
                    @RequestParam(required = false)
                    @Nullable
                    List<String> member,
            ListOptions options) {
        return responder.answer(
                name,
                options,
                (reading, startedAt) -> new MergeList(
                        reading,
                        new KeyCodec(reading.definition()),
                        Optional.ofNullable(member)
                                .map(key -> reading.groups()
                                        .survivorOf(urlValues.member("member", key, reading.definition())))));
    }

    @GetMapping(path = "/versions/{surrogateKey}/latest", produces = MediaType.APPLICATION_JSON_VALUE)
    @Operation(
            tags = ApiOutline.FACTS,
            summary = "What a surrogate key's member is now, through its merges",
            description = "The survivor's last version that has started, deleted or not, or else its first.")
    @Nullable
    VersionJson getLatestVersion(
            @PathVariable String name, @Parameter(example = "1") @PathVariable long surrogateKey, AtRevision at) {
        return responder.answerOne(name, at, reading -> reading.latest(new SurrogateKey(surrogateKey)));
    }
}
