package dev.hindsight.platform;

import java.util.function.Supplier;

/** Closes a resource only on failure, for code that hands it on to its caller and so cannot use try-with-resources. */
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
