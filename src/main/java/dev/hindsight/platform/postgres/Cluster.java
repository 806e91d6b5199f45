package dev.hindsight.platform.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.SYNC;

import dev.hindsight.platform.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.FileSystemUtils;

/**
 * One PostgreSQL data directory and its server. The server is started through pg_ctl, which detaches it from the
 * terminal: Ctrl-C must reach the service alone, so that loads can finish before the database stops.
 */
record Cluster(DataFolder folder, Account account) {

    private static final String SUPERUSER = "postgres";
    /** Long enough to replay a full write-ahead log on a slow disk. */
    private static final String TIMEOUT_OPTION = "--timeout=1800";

    /** Creates the data directory if there is none, and ends whatever a killed service left running in it. */
    static Cluster prepare(DataFolder folder) throws IOException {
        Binaries.install(folder.programs());
        var cluster = new Cluster(folder, Account.ableToUse(folder));
        if (cluster.postmaster().isPresent()) {
            cluster.stop();
        }
        if (Files.notExists(folder.dataDirectory())) {
            cluster.create();
        }
        cluster.account.own(folder.dataDirectory());
        return cluster;
    }

    /**
     * Builds the data directory under another name and then renames it, so that a crash leaves no half-made database.
     */
    private void create() throws IOException {
        Path draft = folder.root().resolve("postgres.new");
        FileSystemUtils.deleteRecursively(draft);
        account.own(Files.createDirectory(draft));
        folder.writePrivate(folder.superuserPasswordFile(), Secrets.generate());
        account.own(folder.superuserPasswordFile());
        run(
                "initdb",
                "--pgdata=" + draft,
                "--username=" + SUPERUSER,
                "--pwfile=" + folder.superuserPasswordFile(),
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8");
        byte[] settings = new ClassPathResource("postgres/settings.conf").getContentAsByteArray();
        Files.write(draft.resolve("postgresql.conf"), settings, APPEND, SYNC, NOFOLLOW_LINKS);
        Files.move(draft, folder.dataDirectory(), ATOMIC_MOVE);
    }

    /** Returns once the server, recovered if need be, accepts connections. */
    void start(int port) throws IOException {
        // PostgreSQL refuses to start while a process of a killed server is left. One that is stuck ignores a polite
        // signal.
        ProcessHandle.allProcesses().filter(this::runsFromHere).forEach(ProcessHandle::destroyForcibly);
        if (recordedProcess()
                .filter(process -> program(process).contains("postgres"))
                .isEmpty()) {
            // PostgreSQL would mistake a zombie, or another program that now has its process id, for a live server.
            Files.deleteIfExists(pidFile());
        }
        Path log = prepareLog();
        try {
            run(
                    "pg_ctl",
                    "start",
                    "-D",
                    folder.dataDirectory().toString(),
                    "-l",
                    log.toString(),
                    "-o",
                    "-p " + port,
                    TIMEOUT_OPTION);
        } catch (IOException failure) {
            throw Files.size(log) > 0 ? new IOException("its log ends with:\n" + tail(log), failure) : failure;
        }
    }

    /** Makes the log file for the server, whose account may not create files in the folder. */
    private Path prepareLog() throws IOException {
        Path log = folder.serverLog();
        Path formerLog = folder.dataDirectory().resolve("server.log");
        if (Files.isRegularFile(formerLog, NOFOLLOW_LINKS)) {
            Files.move(formerLog, Files.exists(log) ? log.resolveSibling("server.old.log") : log, REPLACE_EXISTING);
        }
        if (Files.notExists(log)) {
            folder.writePrivate(log, "");
        }
        account.own(log);
        return log;
    }

    /** Gives the service an ordinary role that owns its database, as it would have on anyone's server. */
    void createRoleAndDatabase(ServiceFile login) throws IOException, SQLException {
        String password = Files.readString(folder.superuserPasswordFile()).strip();
        try (var connection = DriverManager.getConnection(login.url("postgres"), SUPERUSER, password);
                var sql = connection.createStatement()) {
            if (!sql.executeQuery("SELECT FROM pg_roles WHERE rolname = 'hindsight'")
                    .next()) {
                sql.execute("CREATE ROLE hindsight LOGIN CREATEDB CREATEROLE");
            }
            if (!sql.executeQuery("SELECT FROM pg_database WHERE datname = 'hindsight'")
                    .next()) {
                sql.execute("CREATE DATABASE hindsight OWNER hindsight");
            }
            connection
                    .unwrap(PGConnection.class)
                    .alterUserPassword(ServiceFile.NAME, login.password().toCharArray(), null);
        }
    }

    void stop() throws IOException {
        run("pg_ctl", "stop", "-D", folder.dataDirectory().toString(), "--mode=fast", TIMEOUT_OPTION);
    }

    /** The live server of this folder. Its programs lie in the folder, which tells it from any other PostgreSQL. */
    Optional<ProcessHandle> postmaster() throws IOException {
        return recordedProcess().filter(this::runsFromHere);
    }

    private Optional<ProcessHandle> recordedProcess() throws IOException {
        if (Files.notExists(pidFile())) {
            return Optional.empty();
        }
        return read(pidFile())
                .lines()
                .findFirst()
                .filter(line -> line.matches("\\d{1,18}"))
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)));
    }

    private Path pidFile() {
        return folder.dataDirectory().resolve("postmaster.pid");
    }

    private boolean runsFromHere(ProcessHandle process) {
        return program(process)
                .startsWith(folder.programs().resolve("bin/postgres").toString());
    }

    private static String program(ProcessHandle process) {
        ProcessHandle.Info info = process.info();
        return info.command().or(info::commandLine).orElse("");
    }

    private void run(String program, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(arguments));
        command.add(0, folder.programs().resolve("bin").resolve(program).toString());
        account.run(folder, command);
    }

    private static String tail(Path log) throws IOException {
        List<String> lines = read(log).lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - 6), lines.size()));
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
