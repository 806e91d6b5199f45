package dev.hindsight.platform.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.StringUtils;

/**
 * Takes parameters from the URL alone. Asked for one, Tomcat would consume any body that claims to be a form, as
 * curl's do by default, and would read the form's fields as parameters that no role check has seen.
 */
final class QueryOnlyRequest extends HttpServletRequestWrapper {

    private final Map<String, String[]> parameters = new LinkedHashMap<>();

    QueryOnlyRequest(HttpServletRequest request) {
        super(request);
        var values = new LinkedMultiValueMap<String, String>();
        for (String pair : StringUtils.tokenizeToStringArray(request.getQueryString(), "&")) {
            String[] parts = pair.split("=", 2);
            values.add(decode(parts[0], pair), parts.length == 2 ? decode(parts[1], pair) : "");
        }
        values.forEach((name, list) -> parameters.put(name, list.toArray(String[]::new)));
    }

    /** Decodes by way of bytes, since URLDecoder would silently turn bad UTF-8 into replacement characters. */
    private static String decode(String encoded, String pair) {
        try {
            byte[] bytes = URLDecoder.decode(encoded, ISO_8859_1).getBytes(ISO_8859_1);
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (IllegalArgumentException | CharacterCodingException malformed) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "The parameter " + Excerpt.quoted(pair) + " is not percent-encoded UTF-8. Write a % as %25.");
        }
    }

    @Override
    public @Nullable String getParameter(String name) {
        String[] values = parameters.get(name);
        return values == null ? null : values[0];
    }

    @Override
    public String @Nullable [] getParameterValues(String name) {
        return parameters.get(name);
    }

    @Override
    public Enumeration<String> getParameterNames() {
        return Collections.enumeration(parameters.keySet());
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        return Collections.unmodifiableMap(parameters);
    }
}
