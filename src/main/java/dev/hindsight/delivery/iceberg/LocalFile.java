package dev.hindsight.delivery.iceberg;

import java.io.File;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** The library's local files drop the scheme from their location, so an engine would look for them on its default file system. */
record LocalFile(String location, File file) implements InputFile, OutputFile {

    @Override
    public long getLength() {
        return file.length();
    }

    @Override
    public boolean exists() {
        return file.exists();
    }

    @Override
    public SeekableInputStream newStream() {
        return Files.localInput(file).newStream();
    }

    @Override
    public PositionOutputStream create() {
        return Files.localOutput(file).create();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
        return Files.localOutput(file).createOrOverwrite();
    }

    @Override
    public InputFile toInputFile() {
        return this;
    }
}
