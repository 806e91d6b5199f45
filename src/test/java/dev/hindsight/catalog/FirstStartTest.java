package dev.hindsight.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.testing.Slow;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@Slow
@ExtendWith(OutputCaptureExtension.class)
class FirstStartTest {

    @Test
    void itsLogNamesTheStoredFormatAndNoNewerRelease(CapturedOutput log) {
        TestService.start(TestDatabase.fresh()).close();

        assertThat(log.getAll()).contains("now in stored format 3").doesNotContain("newer Hindsight");
    }
}
