package dev.hindsight.testing;

import dev.hindsight.HindsightApplication;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The whole service, in this JVM, on a free port. */
public record TestService(ConfigurableApplicationContext context, TestDatabase database) implements AutoCloseable {

    /** The instance that all tests share. They keep apart by giving their dimensions unique names, and never close it. */
    public static TestService shared() {
        return Shared.INSTANCE;
    }

    public static TestService start(TestDatabase database) {
        return start(database, Map.of());
    }

    /** A further instance, with settings such as {@code hindsight.limits.columns}. */
    public static TestService start(TestDatabase database, Map<String, String> settings) {
        return start(database, settings, context -> {});
    }

    /** A further instance whose beans go by this clock. */
    public static TestService start(TestDatabase database, Map<String, String> settings, Clock clock) {
        return start(
                database,
                settings,
                context -> context.registerBean("testClock", Clock.class, () -> clock, bean -> bean.setPrimary(true)));
    }

    private static TestService start(
            TestDatabase database,
            Map<String, String> settings,
            ApplicationContextInitializer<GenericApplicationContext> beans) {
        var all = new HashMap<>(database.settings());
        all.put("server.port", "0");
        all.putAll(settings);
        ConfigurableApplicationContext context = new SpringApplicationBuilder(HindsightApplication.class)
                .registerShutdownHook(false)
                .initializers(beans)
                .run(arguments(all));
        AtExit.run(context);
        return new TestService(context, database);
    }

    static String[] arguments(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toArray(String[]::new);
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    /** Without a slash at the end. */
    public String url() {
        return "http://127.0.0.1:" + port();
    }

    public Api api() {
        return Api.at(url());
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    /** SQL through the service's own pool. */
    public JdbcClient jdbc() {
        return bean(JdbcClient.class);
    }

    @Override
    public void close() {
        context.close();
    }

    private static final class Shared {
        static final TestService INSTANCE = start(TestDatabase.given().orElseGet(TestDatabase::fresh));
    }
}
