package dev.hindsight.platform.web;

import dev.hindsight.model.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConditionalGenericConverter;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.convert.converter.ConverterFactory;
import org.springframework.format.FormatterRegistry;
import org.springframework.http.MediaType;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.accept.HeaderContentNegotiationStrategy;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.servlet.config.annotation.ContentNegotiationConfigurer;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.ViewControllerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** How text in a request becomes a controller's arguments. */
@Configuration(proxyBeanMethods = false)
class WebConfiguration implements WebMvcConfigurer {

    private final Supplier<ConversionService> conversions;

    WebConfiguration(BeanFactory beans) {
        // The conversion service is looked up on first use, because building it calls this class.
        conversions =
                SingletonSupplier.of(() -> beans.getBean("mvcConversionService", ConversionService.class))::obtain;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new StrictParameters(conversions)).addPathPatterns("/api/**");
    }

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.add(new ParameterObjects(conversions));
    }

    @Override
    public void addFormatters(FormatterRegistry registry) {
        registry.addConverterFactory(new SpelledEnums());
        registry.addConverter(new UnsplitText());
    }

    @Override
    public void configureContentNegotiation(ContentNegotiationConfigurer negotiation) {
        var header = new HeaderContentNegotiationStrategy();
        negotiation.strategies(List.of(request -> acceptable(header.resolveMediaTypes(request))));
    }

    private static List<MediaType> acceptable(List<MediaType> asked) {
        // Clients made from the OpenAPI document ask for this alone where success has no body.
        if (asked.equals(List.of(MediaType.APPLICATION_PROBLEM_JSON))) {
            return List.of(MediaType.APPLICATION_JSON);
        }
        // Every answer is UTF-8. Spring would try any charset that is asked for, and fail once the work is done.
        return asked.stream()
                .map(type -> new MediaType(type.getType(), type.getSubtype()).copyQualityValue(type))
                .toList();
    }

    @Override
    public void addViewControllers(ViewControllerRegistry registry) {
        registry.addRedirectViewController("/swagger-ui", "/swagger-ui.html");
        registry.addRedirectViewController("/swagger-ui/", "/swagger-ui.html");
    }

    /** Jackson asks by a constant's name, so it cannot be handed {@link Spelling#of} itself. */
    @Bean
    JsonMapperBuilderCustomizer spelledEnumsInJson() {
        return mapper -> mapper.enumNamingStrategy(
                (config, type, name) -> name.toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    private static final class SpelledEnums implements ConverterFactory<String, Enum<?>> {
        @Override
        public <E extends Enum<?>> Converter<String, E> getConverter(Class<E> type) {
            return text -> Spelling.parse(type, text).orElseThrow(IllegalArgumentException::new);
        }
    }

    /** One value of a repeatable parameter is one element: {@code filter=id.in.(1,2)} is one filter. */
    private static final class UnsplitText implements ConditionalGenericConverter {
        @Override
        public Set<ConvertiblePair> getConvertibleTypes() {
            return Set.of(new ConvertiblePair(String.class, List.class));
        }

        @Override
        public boolean matches(TypeDescriptor source, TypeDescriptor target) {
            TypeDescriptor element = target.getElementTypeDescriptor();
            return element != null && element.getType() == String.class;
        }

        @Override
        public @Nullable Object convert(@Nullable Object text, TypeDescriptor source, TypeDescriptor target) {
            return text == null ? null : List.of(text);
        }
    }
}
