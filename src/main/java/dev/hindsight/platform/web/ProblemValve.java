package dev.hindsight.platform.web;

import dev.hindsight.model.problem.Problem;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;

/** Replaces Tomcat's HTML error pages, for requests that never reach a controller. */
final class ProblemValve extends ErrorReportValve {

    @Override
    protected void report(Request request, Response response, @Nullable Throwable failure) {
        int status = response.getStatus();
        if (status < 400 || response.getContentWritten() > 0 || !response.setErrorReported()) {
            return;
        }
        Problem problem;
        if (status == 400 && failure instanceof IOException) {
            // Tomcat takes the response over as soon as a body cannot be read.
            problem = HttpFailures.cutOffBody();
        } else if (status == 500 && failure != null) {
            problem = HttpFailures.asProblem(failure, request);
        } else {
            problem = HttpFailures.ofStatus(status, request);
        }
        try {
            ProblemResponse.write(response, problem);
            response.finishResponse();
        } catch (IOException | IllegalStateException clientGone) {
            getContainer().getLogger().debug("Could not deliver a problem", clientGone);
        }
    }
}
