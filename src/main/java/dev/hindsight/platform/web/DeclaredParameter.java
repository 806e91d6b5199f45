package dev.hindsight.platform.web;

import dev.hindsight.model.Spelling;
import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.model.problem.Excerpt;
import dev.hindsight.model.problem.Problem;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.beans.BeanUtils;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.method.HandlerMethod;

/** A parameter of a request, as a controller declares it. */
record DeclaredParameter(String name, MethodParameter declaration) {

    /** A handler's {@code @RequestParam}s and the components of its {@code @ParameterObject} records. */
    static List<DeclaredParameter> inQueryOf(HandlerMethod handler) {
        return Arrays.stream(handler.getMethodParameters())
                .flatMap(DeclaredParameter::declaredBy)
                .toList();
    }

    private static Stream<DeclaredParameter> declaredBy(MethodParameter argument) {
        RequestParam single = argument.getParameterAnnotation(RequestParam.class);
        if (single != null) {
            String name = single.name().isEmpty() ? argument.getParameter().getName() : single.name();
            return Stream.of(new DeclaredParameter(name, argument));
        }
        return isObject(argument) ? componentsOf(argument.getParameterType()).stream() : Stream.empty();
    }

    static boolean isObject(MethodParameter argument) {
        return argument.hasParameterAnnotation(ParameterObject.class)
                || argument.getParameterType().isAnnotationPresent(ParameterObject.class);
    }

    static List<DeclaredParameter> componentsOf(Class<?> record) {
        return Arrays.stream(BeanUtils.getResolvableConstructor(record).getParameters())
                .map(component -> new DeclaredParameter(component.getName(), MethodParameter.forParameter(component)))
                .toList();
    }

    /** The parameter's converted value, or null if the request does not give it. */
    @Nullable
    Object valueIn(WebRequest request, ConversionService conversions) {
        String[] values = request.getParameterValues(name);
        return values == null
                ? null
                : conversions.convert(isRepeatable() ? values : values[0], new TypeDescriptor(declaration));
    }

    void check(String[] values, ConversionService conversions) {
        if (values.length > 1 && !isRepeatable()) {
            throw ErrorCode.INVALID_PARAMETER.problem(
                    "The parameter '" + name + "' is given " + values.length + " times. Give it once.");
        }
        for (String value : values) {
            if (!accepts(value, conversions)) {
                throw refusal(value);
            }
        }
    }

    private boolean accepts(String value, ConversionService conversions) {
        Class<?> type = valueType();
        if (value.isEmpty()) {
            Parameter described = declaration.getParameterAnnotation(Parameter.class);
            return described != null && described.allowEmptyValue();
        }
        // Spring would read '1 0' as ten and '0x10' as sixteen, and PostgreSQL takes no NUL.
        if (value.contains("\0") || (isWholeNumber() && !value.matches("-?\\d+"))) {
            return false;
        }
        try {
            return !conversions.canConvert(String.class, type) || conversions.convert(value, type) != null;
        } catch (ConversionException failure) {
            if (failure.getCause() instanceof Problem better) {
                throw better;
            }
            return false;
        }
    }

    Problem refusal(String value) {
        String fault = value.isEmpty() ? "empty" : Excerpt.quoted(value);
        return ErrorCode.INVALID_PARAMETER.problem("The parameter '" + name + "' cannot be " + fault + ". " + wayOut());
    }

    @SuppressWarnings("unchecked") // The type is an enum where it is cast to one.
    private String wayOut() {
        Class<?> type = valueType();
        if (type.isEnum()) {
            return "Give one of: " + Spelling.choices((Class<? extends Enum<?>>) type) + ".";
        }
        if (type == Boolean.class) {
            return "Give true or false.";
        }
        if (isWholeNumber()) {
            return "Give a whole number up to " + (type == Long.class ? Long.MAX_VALUE : Integer.MAX_VALUE) + ".";
        }
        return "Give a value as /swagger-ui.html describes it, or leave the parameter out.";
    }

    private boolean isWholeNumber() {
        return valueType() == Integer.class || valueType() == Long.class;
    }

    private boolean isRepeatable() {
        return Collection.class.isAssignableFrom(declaredType().toClass());
    }

    private Class<?> valueType() {
        ResolvableType type = isRepeatable() ? declaredType().asCollection().getGeneric() : declaredType();
        return ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
    }

    private ResolvableType declaredType() {
        return ResolvableType.forMethodParameter(declaration.nestedIfOptional());
    }
}
