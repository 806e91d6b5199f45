package dev.hindsight.platform.web;

import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.ConversionService;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;

/**
 * Fills a {@code @ParameterObject} record from the query, which {@link StrictParameters} has checked. Spring's own binder
 * would take values from headers too, and would read the constructor's annotations anew for each component of each
 * request, which was a quarter of a small load's work.
 */
final class ParameterObjects implements HandlerMethodArgumentResolver {

    private record Layout(Constructor<?> canonical, List<DeclaredParameter> components) {
        static Layout of(Class<?> type) {
            return new Layout(BeanUtils.getResolvableConstructor(type), DeclaredParameter.componentsOf(type));
        }
    }

    private final Map<Class<?>, Layout> layouts = new ConcurrentHashMap<>();
    private final Supplier<ConversionService> conversions;

    ParameterObjects(Supplier<ConversionService> conversions) {
        this.conversions = conversions;
    }

    @Override
    public boolean supportsParameter(MethodParameter argument) {
        return DeclaredParameter.isObject(argument);
    }

    @Override
    public Object resolveArgument(
            MethodParameter argument,
            @Nullable ModelAndViewContainer model,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders) {
        Layout layout = layouts.computeIfAbsent(argument.getParameterType(), Layout::of);
        return BeanUtils.instantiateClass(
                layout.canonical(),
                layout.components().stream()
                        .map(component -> component.valueIn(request, conversions.get()))
                        .toArray());
    }
}
