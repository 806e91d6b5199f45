package dev.hindsight.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Java program that tests run beside the service. Its libraries are listed in {@code src/test/programs/<name>/pom.xml}. */
public record OutsideProgram(String name) {

    /**
     * A JVM with those libraries, which Maven fetches the first time.
     *
     * @param arguments the JVM's options, the main class or source file, and its arguments
     */
    public ProcessBuilder java(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Daws.disableEc2Metadata=true"));
        command.addAll(arguments);
        var builder = new ProcessBuilder(command);
        builder.environment().put("CLASSPATH", classPath());
        return builder;
    }

    private String classPath() {
        try {
            Path listed = Files.createTempFile("hindsight-" + name, ".classpath");
            Process maven = new ProcessBuilder(
                            "./mvnw",
                            "--batch-mode",
                            "--quiet",
                            "--file",
                            "src/test/programs/" + name + "/pom.xml",
                            "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
                            "-Dmdep.outputFile=" + listed)
                    .redirectErrorStream(true)
                    .start();
            String said = new String(maven.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(maven.onExit().join().exitValue()).as(said).isZero();
            String classPath = Files.readString(listed);
            Files.delete(listed);
            return classPath;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
