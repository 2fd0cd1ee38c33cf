"""Words that name a piece of coursework, and not what it is about."""

import re

_ENGLISH = """
above activity algorithm aloud answer approach argument article assessed assessment assigned
assignment attempt audio autumn baseline below book brief briefly camera capstone case challenge
chapter chart check checkpoint chinese class classroom clear clearly clip code cohort concept
conclusion content copy course coursework critique data day deadline debate defence defense demo
demonstration design detail diagram diary discussion draft due elevator end english entry essay exam
examination example exercise experiment explainer explanation extra fall feedback figure final
finding first five following four fourth free friday given graded graph group handbook handout
homework idea image impromptu independent individual informative interview intro introduction
journal key lab last late learn learned learnt lecture lesson level listening log long main make
makeup mandarin material method mid midterm milestone mini minute mock module monday monologue new
next note one optional oral overview page pair paper part peer persuasive photo picture pitch
placement play podcast point portfolio poster practical practice prepared presentation problem
process program progress project proof proposal question quiz read reading reasoning record recorded
recording reflection reflective rehearsal report research resit response resubmission result retake
retelling review revision role round sample saturday screencast second section self semester seminar
session set sheet short show six slide solution solve solved speak speaking speech spoken spring
step story storytelling student study submission submit summary summer sunday talk task teacher team
tell ten term test text textbook theorem thesis third three thursday today topic trial tuesday
tutorial two unit untitled update upload video viva vlog walkthrough wednesday week weekly winter
worksheet workshop written year
"""
# Plurals are compared without their s.
ENGLISH_COURSEWORK = frozenset(word.removesuffix("s") for word in _ENGLISH.split())

_CHINESE = """
作业 练习 考试 测验 测试 考核 期中 期末 学期 口语 口头 英语 汉语 中文 视频 录音 录像 演讲 展示
汇报 报告 答辩 小组 个人 课堂 课后 课程 课文 单元 任务 项目 实验 读书 论文 总结 复习 朗读 复述
提交 分钟 本周 内容 主要 问题 主题 题目 话题 模拟 面试 辩论 补考 案例 研究 学习 心得 寒假 暑假
毕业 开题 图片 图表 思路 解题 过程 步骤 以下 下列 指定
"""
CHINESE_COURSEWORK = re.compile(
    "|".join([*_CHINESE.split(), r"第?[\d一二三四五六七八九十]+(?:单元|[次周课章节讲组班])"])
)
