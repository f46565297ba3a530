#include "analysis/classify.h"

#include <algorithm>

#include "text/strings.h"

namespace tcid::analysis {
namespace {

using config::Rule;
using text::Pattern;

// Our patterns are in lower case and meet lower-case text, which keeps their automata small. The first match wins.
const std::vector<Rule<Cause>>& OwnCauseRules() {
  static const std::vector<Rule<Cause>> kRules{
      {Pattern("^assertionerror: (torch not compiled|invalid device|.*(cuda|gpu) (is )?(not |un)available)"),
       Cause::kDevice},
      // What an assertion compares can be any text, so no other word in it counts.
      {Pattern(R"(^([\w.]*(assertion\w*|comparisonfailure)\b|assert\b|failed: did not (raise|warn)))"),
       Cause::kMismatch},
      {Pattern(
           R"(out ?of ?(device |host )?memory|memoryerror|\boom\b|oomkill|alloc_failed|bad_alloc|resource_?exhausted)"
           R"(|(cannot|can't|failed to|unable to|could not) allocate|not enough memory|out_of_\w*(memory|resources))"),
       Cause::kOutOfMemory},
      {Pattern(
           R"(\b(import|modulenotfound|packagenotfound|noclassdeffound)error|classnotfoundexception|no module named)"
           R"(|cannot import name|(failed to|could not) import|undefined symbol|cannot open shared object)"
           R"(|requires the \S+ (library|package)|pip install|cannot find module)"),
       Cause::kImport},
      {Pattern(
           R"(\b(nccl|rccl|hccl|cudnn|cublas|cusolver|cusparse|cufft|miopen|rocblas|hipblas|hsa_status|ur_result))"
           R"(|distbackenderror|acceleratorerror|\b(cuda|hip|xpu|npu|mps|sycl) ?(runtime |driver )?(error|failure))"
           R"(|device-side assert|illegal memory access|memory access fault|no kernel image|invalid device)"
           R"(|no (cuda|hip) gpus|nvidia driver|on the same device|\becc error|xlaruntimeerror|device (is )?(lost|busy))"),
       Cause::kDevice},
      {Pattern(
           R"(connection ?(error|reset|refused|aborted|closed|broken)|connect(error|exception|timeout)|read ?timeout)"
           R"(|read timed out|http(status)?error|urlerror|sslerror|proxyerror|gaierror|remotedisconnected)"
           R"(|incompleteread|chunkedencoding|remoteprotocolerror|max retries exceeded|too many requests|rate limit)"
           R"(|\b[45]\d\d (client|server) error|bad gateway|gateway time-?out|service unavailable|name resolution)"
           R"(|name or service not known|(couldn't|could not|cannot|can't|unable to|failed to) (connect|reach|download))"
           R"(|network is unreachable|localentrynotfound|gatedrepo|gated repo|repositorynotfound|unknownhost)"
           R"(|socket(timeout)?exception|\be(connrefused|connreset|notfound)\b)"),
       Cause::kNetwork},
      {Pattern(R"((^|[\s.:(])time(d[ -]| ?-?)out($|[\s.:)])|timeout(error|exception|expired)|deadline ?_?exceeded)"),
       Cause::kTimeout},
      {Pattern(R"(not (all ?)?(close|equal)|mismatch|(do not|does not|don't|doesn't|must) match|\bdiffers?\b| != )"
               R"(|expected\b.*\b(got|but|received|actual|to (be|equal))|expected equality|^expect\(|^value of:)"
               R"(|is invalid for input of size|shapes cannot be multiplied)"),
       Cause::kMismatch},
  };
  return kRules;
}

const std::vector<Rule<SkipReason>>& OwnSkipRules() {
  static const std::vector<Rule<SkipReason>> kRules{
      {Pattern(R"(\bslow\b|run_?-?slow|too long|long[- ]running|nightly|expensive|too (big|large) (for|to))"),
       SkipReason::kSlow},
      {Pattern(R"(not installed|could not import|no module named|importorskip|importerror|pip install|\binstalled\b)"),
       SkipReason::kPackage},
      {Pattern(
           R"(\b(model|architecture|tokenizer|processor|backbone)s?\b[^.]*\b(not|no|doesn't|don't|cannot|can't|only)\b)"
           R"(|\b(for|by|with|in|to) (this|these|the|such) (\S+ )?(model|architecture|tokenizer|processor))"),
       SkipReason::kModel},
      {Pattern(
           R"((\b|_)(cuda|gpus?|tpus?|xpus?|npus?|hpus?|mlu|mps|rocm|hip|accelerators?|devices?|hardware|nvidia|amd)"
           R"(|gaudi\d?|neuroncore|ampere|hopper|[ah]100|mi\d{3}x?|sm_?\d\d|avx\d*|arm(64)?|aarch64|x86(_64)?|vram)"
           R"()(\b|_)|compute capability|\b(on|requires?|needs?|only) (a )?cpu|\bcpu[- ]only)"
           R"(|\d ?gi?b\b|(enough|insufficient) (free )?memory)"),
       SkipReason::kHardware},
      {Pattern(
           R"((does not|doesn't|do not|don't|cannot|can't) (support|use|have|output|return|accept|need|require|implement))"
           R"(|\b(has|have) no\b|not (applicable|supported|implemented|used|compatible|relevant)|unsupported)"
           R"(|incompatible|(encoder|decoder)[- ]only|encoder[- ]decoder|is not set|set to `?false)"),
       SkipReason::kModel},
      {Pattern(R"(\b(requires?|needs?) (a |an |the )?(network|internet|root|windows|linux|macos|token|credentials))"),
       SkipReason::kOther},
      {Pattern(R"(\b(requires?|required|needs?|missing)\b|(not |un)available|not found|\bversion\b|[<>]=? ?\d+\.\d)"),
       SkipReason::kPackage},
  };
  return kRules;
}

template <typename Class>
std::optional<Class> FirstMatch(const std::vector<Rule<Class>>& rules, std::string_view text) {
  const auto rule = std::ranges::find_if(rules, [text](const Rule<Class>& it) { return it.pattern.IsFoundIn(text); });
  return rule == rules.end() ? std::nullopt : std::optional(rule->result);
}

}  // namespace

std::string_view FinalException(std::string_view message) {
  static const Pattern kException(R"(^(?:E {1,3}|Caused by: )?[\w.$]*(?:Error|Exception|Timeout|Expired|Failed)(?::|$))"
                                  R"(|^E {1,7}(?:assert |[\w.]*(?:Error|Exception)(?::|$)))");
  message = text::Trim(message);
  for (std::string_view rest = message; text::Contains(rest, "\n");) {
    std::string_view line = rest.substr(rest.rfind('\n') + 1);
    rest.remove_suffix(line.size() + 1);
    if (!kException.IsFoundIn(line)) continue;
    if (!text::ConsumePrefix(line, "E ")) text::ConsumePrefix(line, "Caused by:");
    return text::Trim(line);
  }
  return text::Trim(text::Before(message, "\n"));
}

Cause Classifier::CauseOf(std::string_view message) {
  if (const auto known = causes_.find(message); known != causes_.end()) return known->second;
  auto cause = FirstMatch(settings_.causes, message);
  if (!cause) cause = FirstMatch(OwnCauseRules(), text::Lowercase(FinalException(message)));
  return causes_[message] = cause.value_or(Cause::kOther);
}

SkipReason Classifier::ReasonOfSkip(std::string_view reason) {
  if (const auto known = reasons_.find(reason); known != reasons_.end()) return known->second;
  auto found = FirstMatch(settings_.skip_reasons, reason);
  if (!found) found = FirstMatch(OwnSkipRules(), text::Lowercase(reason));
  return reasons_[reason] = found.value_or(SkipReason::kOther);
}

}  // namespace tcid::analysis
