package dev.hindsight.cli;

import dev.hindsight.testing.AtExit;
import dev.hindsight.testing.TestDatabase;
import dev.hindsight.testing.TestService;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/**
 * A dimension that is declared by its file, beside a database for its sources and targets. In commands, SQL and the
 * file, {@code $} stands for the dimension's name, and so it does in what is printed.
 */
record Warehouse(Shell shell, String name) {

    static final String CITIES = "key: [id]\ngrain: day\ncolumns: [{name: id, type: integer}, {name: city}]";

    private static final TestDatabase DATABASE = TestDatabase.fresh();
    private static final TestService SERVICE = start();

    static Warehouse in(Path folder) {
        return new Warehouse(new Shell(folder, Map.of("HINDSIGHT_URL", SERVICE.url())), Shell.newName());
    }

    void write(String... lines) {
        shell.write(name + ".yaml", named(String.join("\n", lines)));
    }

    String apply(String... lines) {
        write(lines);
        return ok("apply ./$.yaml");
    }

    Shell.Result run(String command) {
        Shell.Result result = shell.run(named(command));
        return new Shell.Result(
                result.status(), result.out().replace(name, "$"), result.err().replace(name, "$"));
    }

    String ok(String command) {
        return run(command).exits(0).out();
    }

    void execute(String... statements) {
        Stream.of(statements).forEach(sql -> DATABASE.jdbc().sql(named(sql)).update());
    }

    List<String> column(String sql) {
        return DATABASE.jdbc().sql(named(sql)).query(String.class).list();
    }

    private String named(String text) {
        return text.replace("$", name);
    }

    /** The service runs targets only when it is asked to. */
    private static TestService start() {
        Map<String, String> settings = DATABASE.asWritableConnection("bi");
        File lake = org.assertj.core.util.Files.newTemporaryFolder();
        AtExit.run(() -> FileSystemUtils.deleteRecursively(lake));
        settings.put(
                "hindsight.connections.lake.url", "iceberg:" + lake.toPath().toUri());
        settings.put("hindsight.connections.lake.writable", "true");
        settings.put("hindsight.targets.poll-interval", "1h");
        return TestService.start(TestDatabase.fresh(), settings);
    }
}
