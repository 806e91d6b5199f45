package dev.hindsight.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.cli.terminal.Failure;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The proxy that the environment names for the service.
 *
 * @param variable the environment variable that names it. Messages quote that and not its value, which may hold a password.
 * @param authorization the value of the header that signs in to it
 */
record Proxy(String variable, InetSocketAddress address, Optional<String> authorization) {

    private static final int HTTP_PORT = 80;
    private static final int HTTPS_PORT = 443;
    private static final Pattern IP_ADDRESS =
            Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[?[\\da-f]*:[\\da-f]*:[\\da-f:.]*]?");

    static Optional<Proxy> of(URI service, Map<String, String> environment) {
        String host = service.getHost().toLowerCase(Locale.ROOT);
        String scheme = service.getScheme().toLowerCase(Locale.ROOT);
        int defaultPort = scheme.equals("https") ? HTTPS_PORT : HTTP_PORT;
        int port = service.getPort() < 0 ? defaultPort : service.getPort();
        String exceptions =
                variable("no_proxy", environment).map(environment::get).orElse("");
        if (Stream.of(exceptions.toLowerCase(Locale.ROOT).split("[,\\s]+"))
                .anyMatch(entry -> covers(entry, host, port))) {
            return Optional.empty();
        }
        return variable(scheme + "_proxy", environment).flatMap(variable -> {
            Optional<URI> url = httpUrl(environment.getOrDefault(variable, "").strip());
            // A proxy on another machine cannot reach this one's loopback address, and would only learn the key.
            if (isLoopback(host)
                    && url.filter(proxy -> isLoopback(proxy.getHost())).isEmpty()) {
                return Optional.empty();
            }
            return Optional.of(at(url.orElseThrow(() -> unusable(variable)), variable));
        });
    }

    /** The name in lower case counts first, as it does for curl. */
    private static Optional<String> variable(String name, Map<String, String> environment) {
        return Stream.of(name, name.toUpperCase(Locale.ROOT))
                .filter(spelling -> !environment.getOrDefault(spelling, "").isBlank())
                .findFirst();
    }

    private static Proxy at(URI url, String variable) {
        return new Proxy(
                variable,
                InetSocketAddress.createUnresolved(url.getHost(), url.getPort() < 0 ? HTTP_PORT : url.getPort()),
                Optional.ofNullable(url.getUserInfo())
                        .map(user -> "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8))));
    }

    private static Optional<URI> httpUrl(String setting) {
        try {
            return Optional.of(new URI(setting.contains("://") ? setting : "http://" + setting))
                    .filter(url -> "http".equalsIgnoreCase(url.getScheme()) && Endpoint.hasHostAndPort(url));
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
    }

    private static Failure unusable(String variable) {
        return new Failure.WrongUsage(variable + " must be an address such as http://proxy.example.com:3128, with any"
                + " user and password percent-encoded. To go without the proxy, put the service's host in NO_PROXY.");
    }

    /** An entry is *, an address, a range such as 10.0.0.0/8, or a domain with its subdomains. It may name a port. */
    private static boolean covers(String entry, String host, int port) {
        String name = IP_ADDRESS.matcher(entry).matches() ? entry : entry.replaceFirst(":" + port + "$", "");
        Optional<InetAddress> address = ipAddress(host);
        if (name.equals("*") || address.isPresent()) {
            return name.equals("*") || isInRange(address.orElseThrow().getAddress(), name.split("/", 2));
        }
        String domain = name.replaceFirst("^\\*?\\.", "");
        return !domain.isEmpty() && (host.equals(domain) || host.endsWith("." + domain));
    }

    private static boolean isInRange(byte[] address, String[] range) {
        int bits = address.length * Byte.SIZE;
        int prefix = range.length > 1 && range[1].matches("\\d{1,3}") ? Integer.parseInt(range[1]) : bits;
        return ipAddress(range[0])
                .map(InetAddress::getAddress)
                .filter(start -> start.length == address.length
                        && new BigInteger(1, start)
                                        .xor(new BigInteger(1, address))
                                        .bitLength()
                                <= bits - prefix)
                .isPresent();
    }

    private static boolean isLoopback(String host) {
        return host.equalsIgnoreCase("localhost")
                || ipAddress(host).filter(InetAddress::isLoopbackAddress).isPresent();
    }

    /** Parses an IP address. A host name gives nothing and is not looked up, since only the proxy may be able to. */
    private static Optional<InetAddress> ipAddress(String host) {
        try {
            return IP_ADDRESS.matcher(host).matches() ? Optional.of(InetAddress.getByName(host)) : Optional.empty();
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }
}
