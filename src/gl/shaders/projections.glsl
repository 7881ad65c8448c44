// The modes that show one thing along each ray, as in cpu/projections-inl.hpp.

#if MODE_N == ISO
Sighting sight_N(Span span, Span whole) {
    span = intersection(span, span_N);
    Span bracket = Span(span.from, span.from);
    float atFrom = 0.0;
    float atTo = 0.0;
    bool found = false;
    while (!found && bracket.to < span.to) {
        float matter = nextMatter_N(bracket.to, span.to);
        if (matter >= span.to) {
            break;
        }
        float number = floor(matter / step_N + 0.01);
        bracket.to = max(number * step_N, bracket.to);
        atTo = place_N(bracket.to) - isoBin_N;
        for (float last = number + 6.0; number < last && !found && bracket.to < span.to;) {
            number += 1.0;
            bracket = Span(bracket.to, min(advanced(bracket.to, number * step_N), span.to));
            atFrom = atTo;
            atTo = place_N(bracket.to) - isoBin_N;
            found = (atFrom < 0.0 && atTo >= 0.0) || (atFrom >= 0.0 && atTo < 0.0);
        }
    }
    for (int i = 0; i < 2; ++i) {
        float t = zeroBetween(bracket, atFrom, atTo);
        float value = place_N(t) - isoBin_N;
        bool beyond = (value < 0.0) != (atFrom < 0.0);
        bracket = beyond ? Span(bracket.from, t) : Span(t, bracket.to);
        atFrom = beyond ? atFrom : value;
        atTo = beyond ? value : atTo;
    }
    float t = zeroBetween(bracket, atFrom, atTo);
    vec4 color = recolored_N(vec4(isoColor_N, 1.0), at_N(t));
    return Sighting(found ? t : endless, lit_N(color, gradientAt_N(at_N(t))));
}
#else

#if MODE_N == AVERAGE
/// The distance and the value in bins.
vec2 project_N(Span span) {
    float sum = 0.0;
    float extent = 0.0;
    float first = floor(span.from / step_N);
    int count = span.from < span.to ? int((span.to - span.from) / step_N) + 2 : 0;
    for (int i = 0; i < count; ++i) {
        Span piece = intersection(Span((first + i) * step_N, (first + i + 1.0) * step_N), span);
        float value = place_N((piece.from + piece.to) * 0.5);
        bool counts = piece.from < piece.to && abs(value) < endless;
        sum += counts ? value * (piece.to - piece.from) : 0.0;
        extent += counts ? piece.to - piece.from : 0.0;
    }
    return vec2(extent > 0.0 ? (span.from + span.to) * 0.5 : endless, sum / max(extent, 1e-30));
}
#else
/// `best` is a distance, and the value there times the sign. The steps are numbered from `first`
/// on.
void improve_N(inout vec2 best, float first, float count, float step, Span span) {
    for (float i = 0.0; i < count; i += 1.0) {
        float at = min(max((first + i) * step, span.from), span.to);
        float value = place_N(at) * extremeSign_N;
        best = value > best.y ? vec2(at, value) : best;
    }
}

vec2 project_N(Span span) {
    vec2 best = vec2(span.from, extremeSign_N * dullBin_N);
    float t = span.from;
    while (t < span.to) {
        while (t < span.to) {
            vec3 cell = floor(at_N(t) / CELL_SIZE);
            vec2 range =
                texelFetch(cells_N, cellIndex_N(cell)).rg * storedToBins_N.x + storedToBins_N.y;
            if ((extremeSign_N > 0.0 ? range.y : -range.x) > best.y) {
                break;
            }
            t = advanced(t, cellExit(cell, 1.0, float(CELL_SIZE), origin_N, perDirection_N));
        }
        float number = floor(t / step_N);
        improve_N(best, number, t <= span.to ? 6.0 : 0.0, step_N, span);
        t = advanced(t, min((number + 5.01) * step_N, span.to));
    }
    // A thin peak lies between samples.
    improve_N(best, best.x * 4.0 / step_N - 3.5, best.y > extremeSign_N * dullBin_N ? 8.0 : 0.0,
              step_N / 4.0, span);
    return vec2(span.from < span.to ? best.x : endless, best.y * extremeSign_N);
}
#endif

Sighting sight_N(Span span, Span whole) {
    vec2 found = project_N(intersection(whole, span_N));
    vec4 color = recolored_N(premultiplied(pointAt_N(found.y)), at_N(found.x));
    return Sighting(isDue(found.x, span, whole) ? found.x : endless, color);
}
#endif
