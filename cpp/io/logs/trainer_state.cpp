// transformers' trainer_state.json. `train_runtime` is the seconds since training began or resumed.
// It is in the summary that ends a run, and with `include_num_input_tokens_seen` in every entry.
#include <cmath>
#include <utility>

#include "base/ascii.hpp"
#include "domain/limits.hpp"
#include "io/logs/line_scan.hpp"
#include "io/logs/log_forms.hpp"

namespace shardshift::logs {

bool TrainerStateReader::starts(std::string_view text) {
  text = trimmed(text);
  while ((text.starts_with("```") || text.starts_with("//")) && text.contains('\n')) {
    text = trimmed(text.substr(text.find('\n')));
  }
  return text.starts_with('{') &&
         (text.contains("\"log_history\"") ||
          (text.contains("\"global_step\"") && text.contains("\"train_runtime\"")));
}

LineUse TrainerStateReader::read_member(std::string_view member, LogBuilder& builder) {
  const std::size_t colon = member.rfind(':');
  std::string_view key = trimmed(member.substr(0, colon));
  if (colon == std::string_view::npos || !take_prefix(key, "\"") || !key.ends_with('"')) {
    return LineUse::other;
  }
  key.remove_suffix(1);
  is_summary = is_summary || has_word("train_loss train_steps_per_second", key);
  const bool is_eval = key.starts_with("eval_") && key.ends_with("runtime");
  if (!is_eval && !has_word("step global_step max_steps train_runtime train_samples_per_second "
                            "train_batch_size",
                            key)) {
    return LineUse::other;
  }
  std::string_view text = trimmed(member.substr(colon + 1));
  // Later versions round what they log, and write it as text.
  const bool quoted = take_prefix(text, "\"");
  const std::optional<double> value = take_number(text);
  if (!value || text != (quoted ? "\"" : "") || *value > static_cast<double>(max_step)) {
    return text == "null" ? LineUse::other : LineUse::unreadable;
  }
  if (is_eval) {
    eval_seconds = std::min(eval_seconds + *value, max_clock);
  } else if (key == "max_steps") {
    builder.launch().total_steps = static_cast<Count>(*value);
  } else if (key == "train_batch_size") {
    builder.set_argument("train_batch_size", std::to_string(static_cast<Count>(*value)));
  } else {
    (key == "step"            ? step
     : key == "global_step"   ? global_step
     : key == "train_runtime" ? runtime
                              : samples_per_second) = std::min(*value, max_clock);
  }
  return LineUse::noted;
}

LineUse TrainerStateReader::end_object(LogBuilder& builder) {
  const double at = std::floor(step >= 0 ? step : global_step);
  const double seconds = std::exchange(runtime, -1);
  const double samples = std::exchange(samples_per_second, -1) * seconds;
  const bool ends_session = std::exchange(is_summary, false);
  step = -1;
  // The summary and an evaluation repeat the step of the entry before them.
  if (seconds < 0 || (at <= last_step && !ends_session)) {
    return LineUse::other;
  }
  LineUse use = LineUse::noted;
  if (at > last_step) {
    if (session_ended || seconds < last_runtime) {
      builder.restart();
      last_runtime = 0;
    }
    builder.start_step = static_cast<Count>(last_step);
    builder.pause = ends_session       ? ReadingKind::checkpoint
                    : eval_seconds > 0 ? ReadingKind::evaluation
                                       : ReadingKind::steady;
    use = builder.add({.step = static_cast<Count>(at),
                       .time = (seconds - last_runtime - eval_seconds) / (at - last_step)},
                      0);
    last_step = at;
    last_runtime = seconds;
    eval_seconds = 0;
  }
  session_ended = ends_session;
  // Its rates count the whole run's samples, even after a resume.
  if (const auto batch = as_count(std::round(samples / at), limits::batch_tokens);
      ends_session && samples > 0 && at > 0 && batch > 0) {
    builder.set_argument("samples_per_step", std::to_string(*batch));
  }
  return use;
}

}  // namespace shardshift::logs
