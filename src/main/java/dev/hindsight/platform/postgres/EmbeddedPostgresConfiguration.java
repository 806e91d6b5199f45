package dev.hindsight.platform.postgres;

import java.nio.file.Path;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.StringUtils;

@Configuration(proxyBeanMethods = false)
class EmbeddedPostgresConfiguration {

    /** The connection pool is built from this bean, so Spring closes the pool first. */
    @Bean
    @Conditional(NoDatabaseGiven.class)
    EmbeddedPostgres embeddedPostgres(@Value("${hindsight.data-dir}") String folder) {
        return EmbeddedPostgres.start(Path.of(folder));
    }

    static final class NoDatabaseGiven implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !StringUtils.hasText(context.getEnvironment().getProperty("spring.datasource.url"));
        }
    }
}
