package dev.hindsight.platform.security;

import jakarta.servlet.http.HttpServletRequest;
import org.springframework.security.web.firewall.FirewalledRequest;
import org.springframework.security.web.firewall.StrictHttpFirewall;
import org.springframework.stereotype.Component;

/**
 * Lets any path under /api through, since a member's key may be {@code ..} or hold any character. That is safe because
 * nothing there is public or names a file, and because permissions and controllers match the same raw segments.
 */
@Component
final class KeyFriendlyFirewall extends StrictHttpFirewall {

    @Override
    public FirewalledRequest getFirewalledRequest(HttpServletRequest request) {
        if (!request.getRequestURI().startsWith("/api/")) {
            return super.getFirewalledRequest(request);
        }
        return new FirewalledRequest(request) {
            @Override
            public void reset() {}
        };
    }
}
