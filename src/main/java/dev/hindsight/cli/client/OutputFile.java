package dev.hindsight.cli.client;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.hindsight.cli.terminal.Failure;
import dev.hindsight.cli.terminal.ProgressBar;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.TaggedInputStream;

/** A file that is written whole or not at all, in the format that its name gives. */
public record OutputFile(Path path, String mediaType) {

    public record Written(Path path, long bytes, long revision) {}

    private static final int BUFFER_BYTES = 1 << 16;

    /** Refuses a path that cannot be written before anything is asked of the service. */
    public static OutputFile at(Path path, List<String> formats) {
        String format = FilenameUtils.getExtension(path.toString()).toLowerCase(Locale.ROOT);
        if (!formats.contains(format)) {
            throw new Failure.WrongUsage(
                    path + " must end in ." + String.join(" or .", formats) + ", which gives its format.");
        }
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new Failure(path + " exists, and is not a file.");
        }
        if (!Files.isWritable(path.toAbsolutePath().resolveSibling("."))) {
            throw new Failure(path + ": Its folder does not exist, or may not be written to.");
        }
        return new OutputFile(
                path, FileFormat.valueOf(format.toUpperCase(Locale.ROOT)).mediaType());
    }

    /**
     * Writes a draft beside the file, and renames it once it is whole. Gives its size.
     *
     * @throws IOException only if the content broke off
     */
    long replaceWith(InputStream content, ProgressBar progress) throws IOException {
        var source = new TaggedInputStream(content);
        try {
            Path target = Files.exists(path) ? path.toRealPath() : path;
            Path draft = target.resolveSibling(".hindsight-" + UUID.randomUUID() + ".part");
            // A Ctrl-C runs no finally block.
            draft.toFile().deleteOnExit();
            try {
                long bytes = write(source, draft, target, progress);
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
                return bytes;
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException failure) {
            source.throwIfCauseOf(failure);
            throw Failure.of(path, failure);
        }
    }

    private static long write(InputStream source, Path draft, Path target, ProgressBar progress) throws IOException {
        try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE)) {
            keepPermissions(target, draft);
            OutputStream out = Channels.newOutputStream(channel);
            byte[] buffer = new byte[BUFFER_BYTES];
            long written = 0;
            for (int read = source.read(buffer); read >= 0; read = source.read(buffer)) {
                out.write(buffer, 0, read);
                written += read;
                progress.received(written);
            }
            channel.force(true);
            return written;
        }
    }

    /** A file that only its owner could read must not become readable by being replaced. */
    private static void keepPermissions(Path target, Path draft) throws IOException {
        if (Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
            Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
    }
}
