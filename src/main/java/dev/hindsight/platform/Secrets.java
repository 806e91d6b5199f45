package dev.hindsight.platform;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Passwords and keys that the service makes for itself. */
public final class Secrets {

    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    /** 192 random bits in hexadecimal, which needs no quoting in a shell, a URL or SQL. */
    public static String generate() {
        var bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
