package dev.hindsight.platform;

import java.util.function.Supplier;

/** For a step that hands what it has opened on to its caller, and so cannot use try-with-resources. */
public final class Closing {

    /** An {@link AutoCloseable} that throws no checked exception. */
    public interface Resource extends AutoCloseable {
        @Override
        void close();
    }

    private Closing() {}

    public static <T> T onFailure(Resource resource, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error failure) {
            resource.close();
            throw failure;
        }
    }
}
