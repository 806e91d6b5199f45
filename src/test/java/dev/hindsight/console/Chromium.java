package dev.hindsight.console;

import static org.junit.jupiter.api.Assumptions.abort;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The machine's own Chromium or Chrome, started once. No browser is ever downloaded. */
final class Chromium {

    private static final List<String> COMMANDS =
            List.of("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome");

    private static final List<String> USUAL_PLACES = List.of(
            "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
            "/Applications/Chromium.app/Contents/MacOS/Chromium",
            "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
            "C:\\Program Files (x86)\\Google\\Chrome\\Application\\chrome.exe");

    private static final List<String> OFFLINE = List.of(
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync");

    private static Browser browser;

    private Chromium() {}

    /** Skips the test where there is none, unless {@code HINDSIGHT_TEST_REQUIRE_BROWSER} is true. */
    static synchronized Browser get() {
        if (browser == null) {
            browser = launch(find().orElseGet(Chromium::giveUp));
        }
        return browser;
    }

    private static Optional<Path> find() {
        Stream<File> onPath = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .flatMap(folder -> COMMANDS.stream().map(command -> new File(folder, command)));
        return Stream.concat(onPath, USUAL_PLACES.stream().map(File::new))
                .filter(File::isFile)
                .map(File::toPath)
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Path giveUp() {
        String reason = "There is no Chromium or Chrome on the PATH or in the usual places.";
        if (Boolean.parseBoolean(System.getenv("HINDSIGHT_TEST_REQUIRE_BROWSER"))) {
            throw new IllegalStateException(reason);
        }
        System.err.println("Skipping a test of the console. " + reason);
        return abort(reason);
    }

    private static Browser launch(Path executable) {
        var playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
        return playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(executable)
                        .setArgs(OFFLINE));
    }
}
