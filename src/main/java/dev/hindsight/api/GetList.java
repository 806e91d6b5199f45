package dev.hindsight.api;

import dev.hindsight.input.file.FileMedia;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.core.annotation.AliasFor;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;

/** Maps a GET that answers with a page of JSON, or with the whole list as a file in another {@link ResponseFormat}. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@RequestMapping(
        method = RequestMethod.GET,
        produces = {
            MediaType.APPLICATION_JSON_VALUE,
            ResponseFormat.TEXT_CSV,
            MediaType.APPLICATION_NDJSON_VALUE,
            FileMedia.PARQUET_TYPE,
            FileMedia.WORKBOOK_TYPE
        })
public @interface GetList {

    @AliasFor(annotation = RequestMapping.class, attribute = "path")
    String[] value();
}
