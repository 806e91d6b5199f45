package dev.hindsight.platform;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.tomcat.util.threads.TaskThreadFactory;
import org.junit.jupiter.api.Test;

class FatalErrorsTest {

    @Test
    void onlyTheDeathOfAThreadThatTomcatDoesNotReplaceEndsTheProcess() {
        Thread pooled = new TaskThreadFactory("Catalina-utility-", true, Thread.MIN_PRIORITY).newThread(() -> {});
        var poller = new Thread("http-nio-8080-Poller");

        assertThat(FatalErrors.isFatal(pooled, new OutOfMemoryError())).isFalse();
        assertThat(FatalErrors.isFatal(poller, new OutOfMemoryError())).isTrue();
    }
}
