package dev.hindsight.platform;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionCallback;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The service's {@link TransactionTemplate}. Running out of memory halfway through a result breaks the connection, so
 * the rollback fails too. Spring would report only that, and the database would get the blame.
 */
@Component
final class Transactions extends TransactionTemplate {

    Transactions(PlatformTransactionManager manager) {
        super(manager);
    }

    @Override
    public <T extends @Nullable Object> T execute(TransactionCallback<T> work) {
        var first = new AtomicReference<@Nullable Throwable>();
        try {
            return super.execute(status -> {
                try {
                    return work.doInTransaction(status);
                } catch (RuntimeException | Error failure) {
                    first.set(failure);
                    throw failure;
                }
            });
        } catch (RuntimeException last) {
            Throwable failure = first.get();
            if (failure != null && !Failures.ranOutOfMemory(last) && Failures.ranOutOfMemory(failure)) {
                last.addSuppressed(failure);
            }
            throw last;
        }
    }
}
