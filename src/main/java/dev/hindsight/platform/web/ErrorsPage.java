package dev.hindsight.platform.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves docs/errors.md, where each problem's {@code type} leads, so that the link works offline and never ages. */
@RestController
class ErrorsPage {

    private static final String HEAD = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>Errors · Hindsight</title>
            <link rel="stylesheet" href="errors.css">
            """;

    @GetMapping("/docs/errors")
    ResponseEntity<String> page() throws IOException {
        String markdown = new ClassPathResource("docs/errors.md").getContentAsString(UTF_8);
        String html = HtmlRenderer.builder()
                .extensions(List.of(HeadingAnchorExtension.create()))
                .build()
                .render(Parser.builder().build().parse(markdown));
        return ResponseEntity.ok()
                .contentType(new MediaType(MediaType.TEXT_HTML, UTF_8))
                .body(HEAD + html);
    }
}
