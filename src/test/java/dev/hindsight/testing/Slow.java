package dev.hindsight.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/**
 * Marks a test, or a class of tests, that {@code ./mvnw test} leaves to {@code ./mvnw verify}. A test is slow if it starts
 * a process or a service for itself, waits for a timeout, or takes seconds for its size. It still runs if it is named with
 * {@code -Dtest}.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("slow")
@net.jqwik.api.Tag("slow")
public @interface Slow {}
