package dev.hindsight.platform;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.EnableScheduling;

@Configuration(proxyBeanMethods = false)
@EnableScheduling
class SchedulingConfiguration {

    private static final Logger LOG = LoggerFactory.getLogger(SchedulingConfiguration.class);

    /** A periodic task is never run again if its error handler throws, as Spring's own does on a full heap. */
    @Bean
    ThreadPoolTaskSchedulerCustomizer tasksSurviveAFullHeap() {
        return scheduler -> scheduler.setErrorHandler(failure -> {
            try {
                LOG.error("A periodic task failed, and will run again", failure);
            } catch (OutOfMemoryError heapFull) {
                // The task's next run matters more than this line.
            }
        });
    }
}
