package dev.hindsight.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Documents a body of rows in any of the load formats. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface FileBody {

    /** An example as a JSON array. */
    String json();

    /** The rows of {@link #json} as CSV. */
    String csv();

    boolean required() default true;
}
